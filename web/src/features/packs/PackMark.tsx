import { Badge, type BadgeProps } from '@mantine/core'
import { IconPackage } from '@tabler/icons-react'
import { useText } from './text'

/** Says which pack an agent, a server or a test came from, if any. */
export function PackMark({ pack, ...badge }: { pack?: string } & BadgeProps) {
  const t = useText()
  if (!pack) return null
  const label = t('from', { name: pack })
  return (
    <Badge component="span" color="gray" leftSection={<IconPackage size={12} />} maw="14rem" title={label} {...badge}>
      {label}
    </Badge>
  )
}
