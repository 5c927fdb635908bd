import { useLocalStorage } from '@mantine/hooks'

export const useAlertSettings = () =>
  useLocalStorage({ key: 'prosa.inbox.alerts', defaultValue: { sound: true, desktop: false } })

let speaker: AudioContext | undefined

/** Two soft notes. A browser plays nothing until the page has been clicked or typed in. */
export function chime() {
  if (!navigator.userActivation.hasBeenActive) return
  speaker ??= new AudioContext()
  for (const [index, frequency] of [660, 880].entries()) {
    const start = speaker.currentTime + index * 0.12
    const note = new OscillatorNode(speaker, { frequency })
    const volume = new GainNode(speaker)
    volume.gain.setValueAtTime(0.14, start).exponentialRampToValueAtTime(0.001, start + 0.4)
    note.connect(volume).connect(speaker.destination)
    note.start(start)
    note.stop(start + 0.4)
  }
}

/** Phones have no notifications that a page can make by itself. */
export const canNotify = 'Notification' in window && !/Android|iPhone|iPad/.test(navigator.userAgent)

export function notify(tag: string, title: string, body: string, onClick: () => void) {
  if (!canNotify || Notification.permission !== 'granted') return
  // The tag keeps several tabs from each showing it.
  const notification = new Notification(title, { body, tag, icon: '/favicon.svg', silent: true })
  notification.onclick = () => {
    window.focus()
    notification.close()
    onClick()
  }
}
