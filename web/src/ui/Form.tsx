import { Stack } from '@mantine/core'
import type { ReactNode, SubmitEventHandler } from 'react'

type Props<Values> = {
  /** What Mantine's `useForm` returns. */
  form: {
    onSubmit(valid: (values: Values) => void, invalid: (errors: object) => void): SubmitEventHandler<HTMLFormElement>
    getInputNode(path: string): HTMLElement | null
  }
  onSubmit(values: NoInfer<Values>): void
  id?: string
  children: ReactNode
}

/** A column of fields that validates as it is submitted, and moves the focus to the first one at fault. */
export function Form<Values>({ form, onSubmit, id, children }: Props<Values>) {
  const submit = form.onSubmit(
    (values) => onSubmit(values),
    (errors) => form.getInputNode(Object.keys(errors)[0] ?? '')?.focus(),
  )
  return (
    <form id={id} noValidate onSubmit={submit}>
      <Stack>{children}</Stack>
    </form>
  )
}
