import { Button, SimpleGrid, Stack } from '@mantine/core'
import type { ComponentProps, ReactNode } from 'react'
import type { Problem } from '@/api'
import { Form } from '@/ui'
import { Wall } from '@/whatsapp'
import classes from './composer.module.css'
import { SendError } from './send'
import { useText } from './text'

type Props<Values> = {
  form: ComponentProps<typeof Form<Values>>['form']
  send: { mutate(values: NoInfer<Values>): void; isPending: boolean; error: Problem | null }
  preview: ReactNode
  children: ReactNode
}

/** A message's fields, beside the message that they make. */
export function SendForm<Values>({ form, send, preview, children }: Props<Values>) {
  const t = useText()
  return (
    <Form form={form} onSubmit={(values) => send.isPending || send.mutate(values)}>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Stack gap="sm">{children}</Stack>
        <Wall role="group" aria-label={t('preview')} className={classes.preview} data-screen>
          {preview}
        </Wall>
      </SimpleGrid>
      <SendError error={send.error} />
      <Button type="submit" ml="auto" loading={send.isPending}>
        {t('send')}
      </Button>
    </Form>
  )
}
