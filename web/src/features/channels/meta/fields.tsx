import { PasswordInput, TextInput } from '@mantine/core'
import type { GetInputPropsReturnType } from '@mantine/form'
import classes from '../channels.module.css'
import { useText } from './text'

/** A trail of menus in Meta's console. */
export function Where({ path }: { path: string }) {
  const t = useText()
  return (
    <span className={classes.where}>
      {t('where')} <b>{path}</b>
    </span>
  )
}

type Name = 'phone_number_id' | 'waba_id' | 'access_token' | 'app_secret'

/** A value to copy from Meta's console, with the way to it. It takes `form.getInputProps`. */
export function MetaField({ name, ...input }: { name: Name; autoFocus?: boolean } & GetInputPropsReturnType) {
  const t = useText()
  const description = (
    <>
      <Where path={t(`${name}Path`)} /> {t(`${name}Hint`)}
    </>
  )
  const shared = { label: t(name), description, autoComplete: 'off', ...input }
  return name.endsWith('_id') ? <TextInput inputMode="numeric" {...shared} /> : <PasswordInput {...shared} />
}

export const checkId = (id: string) => (/^\s*\d+\s*$/.test(id) ? null : useText.t('digits'))

// crypto.randomUUID is missing on plain http.
export const newVerifyToken = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('')
