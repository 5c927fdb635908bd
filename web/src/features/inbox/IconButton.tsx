import { ActionIcon, type ActionIconProps, type ElementProps, Tooltip } from '@mantine/core'
import type { Icon } from '@tabler/icons-react'
import classes from './inbox.module.css'
import { keyName } from './keys'

type Props = ActionIconProps & ElementProps<'button', 'color'> & { icon: Icon; label: string; shortcut?: string }

export const IconButton = ({ icon: Glyph, label, shortcut, ...button }: Props) => (
  <Tooltip label={shortcut ? `${label} · ${keyName(shortcut)}` : label}>
    <ActionIcon aria-label={label} className={classes.iconButton} {...button}>
      <Glyph size={18} />
    </ActionIcon>
  </Tooltip>
)
