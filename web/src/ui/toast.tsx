import { notifications } from '@mantine/notifications'
import { IconAlertTriangle, IconCheck } from '@tabler/icons-react'
import { explain } from '@/api/problem'
import { useText } from './text'

/** Its button is not named as a dialog's is, since both may be on the screen. */
const show = (notice: Parameters<typeof notifications.show>[0]) =>
  notifications.show({ ...notice, closeButtonProps: { 'aria-label': useText.t('dismissToast') } })

export const toast = {
  done(title: string, message?: string) {
    show({ title, message, color: 'green', icon: <IconCheck size={16} />, role: 'status' })
  },
  failed(error: unknown) {
    const { title, detail } = explain(error)
    show({ title, message: detail, color: 'red', icon: <IconAlertTriangle size={16} />, autoClose: 9000 })
  },
}
