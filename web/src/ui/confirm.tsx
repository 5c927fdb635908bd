import { Button, Group, Modal, Text } from '@mantine/core'
import { useBlocker } from '@tanstack/react-router'
import { type ReactNode, useEffect, useState } from 'react'
import { useText } from './text'

type Question = {
  title: string
  /** What will follow from saying yes. */
  body: ReactNode
  /** The button that says yes, named for what it does. */
  action: string
  cancel?: string
  danger?: boolean
}
type Asked = Question & { answer(yes: boolean): void }

let show: (asked: Asked) => void

/** Asks before something that is hard to undo: `if (await confirm({ title, body, action, danger }))`. */
export const confirm = (question: Question) => new Promise<boolean>((answer) => show({ ...question, answer }))

export function ConfirmHost() {
  const t = useText()
  const [asked, setAsked] = useState<Asked>()
  const [opened, setOpened] = useState(false)
  useEffect(() => {
    show = (next) => {
      setAsked(next)
      setOpened(true)
    }
  }, [])
  const answer = (yes: boolean) => () => {
    setOpened(false)
    asked?.answer(yes)
  }
  return (
    <Modal opened={opened} onClose={answer(false)} title={asked?.title} withCloseButton={false} zIndex={300}>
      <Text component="div" c="dimmed">
        {asked?.body}
      </Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={answer(false)} data-autofocus>
          {asked?.cancel ?? t('cancel')}
        </Button>
        <Button color={asked?.danger ? 'red' : undefined} onClick={answer(true)}>
          {asked?.action}
        </Button>
      </Group>
    </Modal>
  )
}

/** Asks before leaving the page while `isDirty`, as in `useUnsavedGuard(form.isDirty)`. */
export function useUnsavedGuard(isDirty: () => boolean) {
  const t = useText()
  useBlocker({
    enableBeforeUnload: () => isDirty(),
    async shouldBlockFn({ current, next }) {
      if (current.pathname === next.pathname || !isDirty()) return false
      const question = { title: t('unsaved'), body: t('unsavedBody'), action: t('discard'), cancel: t('keepEditing') }
      return !(await confirm({ ...question, danger: true }))
    },
  })
}
