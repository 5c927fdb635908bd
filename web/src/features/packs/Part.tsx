import { Stack, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import classes from './packs.module.css'

export const Part = ({ label, children }: { label: string; children: ReactNode }) => (
  <Stack gap={4} style={{ overflowWrap: 'anywhere' }}>
    <Text fw={600}>{label}</Text>
    {children}
  </Stack>
)

/** Text as it was written. Instructions do not scroll, so that none is out of sight. */
export const Verbatim = ({ label, machine, children }: { label: string; machine?: boolean; children: string }) => (
  <Text
    role="region"
    aria-label={label}
    tabIndex={0}
    className={classes.text}
    {...(machine && { ff: 'monospace', size: 'xs', mah: '20rem' })}
  >
    {children}
  </Text>
)
