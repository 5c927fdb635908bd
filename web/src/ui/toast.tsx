import { notifications } from '@mantine/notifications'
import { IconAlertTriangle, IconCheck } from '@tabler/icons-react'
import { explain } from '@/api/problem'

export const toast = {
  done(title: string, message?: string) {
    notifications.show({ title, message, color: 'green', icon: <IconCheck size={16} />, role: 'status' })
  },
  failed(error: unknown) {
    const { title, detail } = explain(error)
    notifications.show({ title, message: detail, color: 'red', icon: <IconAlertTriangle size={16} />, autoClose: 9000 })
  },
}
