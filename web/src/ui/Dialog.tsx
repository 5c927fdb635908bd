import { Button, Group, Modal, Stack } from '@mantine/core'
import { type ComponentProps, type ReactNode, useEffect, useState } from 'react'
import { Form } from './Form'
import { useText } from './text'

type Props = { title: string; onClose(): void; size?: string; children: ReactNode }

/** Open for as long as it is mounted, so its state starts afresh each time. A click outside loses nothing. */
function Frame({ children, ...modal }: Props) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null)
  useEffect(() => () => opener?.focus(), [opener])
  return (
    <Modal opened closeOnClickOutside={false} withCloseButton={false} {...modal}>
      {children}
    </Modal>
  )
}

/** Shows an outcome, such as a new secret, until it is closed. */
export function Dialog({ children, ...frame }: Props) {
  const t = useText()
  return (
    <Frame {...frame}>
      <Stack>
        {children}
        <Button variant="default" ml="auto" onClick={frame.onClose}>
          {t('close')}
        </Button>
      </Stack>
    </Frame>
  )
}

type FormProps<Values> = Props & {
  form: ComponentProps<typeof Form<Values>>['form']
  /** What `useAction` returns. */
  action: { mutate(values: NoInfer<Values>): void; isPending: boolean }
  submit: string
  danger?: boolean
}

/** A short form in a dialog. */
export function FormDialog<Values>({ form, action, submit, danger, children, ...frame }: FormProps<Values>) {
  const t = useText()
  return (
    <Frame {...frame}>
      <Form form={form} onSubmit={action.mutate}>
        {children}
        <Group justify="flex-end" gap="xs" mt="xs">
          <Button variant="default" onClick={frame.onClose}>
            {t('cancel')}
          </Button>
          <Button type="submit" color={danger ? 'red' : undefined} loading={action.isPending}>
            {submit}
          </Button>
        </Group>
      </Form>
    </Frame>
  )
}
