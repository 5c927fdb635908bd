import { type HotkeyItem, useHotkeys } from '@mantine/hooks'

/** Letters go with Alt only where Option types no accent on a Mac. */
export const keys = {
  next: 'alt+ArrowDown',
  previous: 'alt+ArrowUp',
  claim: 'alt+A',
  transfer: 'alt+T',
  handBack: 'alt+B',
  resolve: 'alt+R',
  snooze: 'alt+Z',
  details: 'alt+O',
  note: 'alt+P',
  ask: 'mod+J',
  accept: 'mod+Enter',
} as const

const mac = /Mac|iPhone|iPad/.test(navigator.userAgent)
const names: Record<string, string> = { mod: mac ? '⌘' : 'Ctrl', alt: mac ? '⌥' : 'Alt', ArrowDown: '↓', ArrowUp: '↑' }

export const keyName = (combination: string) =>
  combination
    .split('+')
    .map((key) => names[key] ?? key)
    .join(' ')

type Actions = Record<string, (() => unknown) | false | undefined>

/** Binds keys while no dialog is open. Those with a modifier also work while typing. */
export function useKeys(actions: Actions) {
  const bind = ([combination, act]: [string, Actions[string]]): HotkeyItem => [
    combination,
    (event) => {
      if (!act || document.querySelector('[aria-modal=true]')) return
      event.preventDefault()
      act()
    },
    { preventDefault: false, usePhysicalKeys: /^alt\+[A-Z]$/.test(combination) },
  ]
  const all = Object.entries(actions)
  const modified = ([combination]: [string, unknown]) => /^(alt|mod)\+/.test(combination)
  useHotkeys(all.filter(modified).map(bind), [])
  useHotkeys(all.filter((entry) => !modified(entry)).map(bind))
}
