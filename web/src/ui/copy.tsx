import { ActionIcon, Alert, CopyButton, Stack, TextInput, type TextInputProps, Tooltip } from '@mantine/core'
import { IconCheck, IconCopy, IconKey } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useText } from './text'

export function CopyIcon({ value }: { value: string }) {
  const t = useText()
  return (
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Tooltip label={t(copied ? 'copied' : 'copy')}>
          <ActionIcon onClick={copy} color={copied ? 'green' : 'gray'} aria-label={t(copied ? 'copied' : 'copy')}>
            {copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
          </ActionIcon>
        </Tooltip>
      )}
    </CopyButton>
  )
}

/** A value to paste elsewhere, such as a webhook's address. */
export function CopyField({ value, ...input }: { value: string; label: string } & TextInputProps) {
  return (
    <TextInput
      readOnly
      value={value}
      onFocus={(event) => event.target.select()}
      rightSection={<CopyIcon value={value} />}
      styles={{ input: { font: '0.8125rem var(--mantine-font-family-monospace)', textOverflow: 'ellipsis' } }}
      {...input}
    />
  )
}

/** A secret that the API will not show again. The children say what to do with it. */
export function SecretOnce({ label, value, children }: { label: string; value: string; children?: ReactNode }) {
  const t = useText()
  return (
    <Alert color="yellow" icon={<IconKey />} title={t('shownOnce')}>
      <Stack gap="xs">
        {children}
        <CopyField label={label} value={value} />
      </Stack>
    </Alert>
  )
}
