import { Avatar, type AvatarProps } from '@mantine/core'
import { IconUser } from '@tabler/icons-react'
import type { Named } from './names'

/** Initials come from letters alone: a profile's name is often mostly emoji. */
export function ContactAvatar({ contact, ...avatar }: { contact: Named } & AvatarProps) {
  const name = contact.name.match(/\p{L}+/gu)?.join(' ')
  return (
    <Avatar name={name} size={36} aria-hidden {...avatar}>
      {name ? undefined : <IconUser size={18} />}
    </Avatar>
  )
}
