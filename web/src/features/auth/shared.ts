import { useLocation } from '@tanstack/react-router'
import { useCommonText } from '@/ui'
import { useText } from './text'

/** The token of the one-time link that opened the page, if one did. */
export const useToken = () => useLocation({ select: ({ hash }) => hash })

/** Where the user was going. Only an address of the panel's own counts. */
export function destination() {
  const next = new URLSearchParams(location.search).get('next') ?? '/'
  const address = URL.canParse(next, location.origin) && new URL(next, location.origin)
  return address && address.origin === location.origin ? address.href : '/'
}

export const checks = {
  filled: (value: string) => (value.trim() ? null : useCommonText.t('required')),
  email: (value: string) => (/^\S+@\S+$/.test(value.trim()) ? null : useText.t('badEmail')),
  newPassword: (value: string) => ([...value].length >= 10 ? null : useText.t('passwordShort')),
}
