import { Badge, Switch, Text } from '@mantine/core'
import { IconChevronDown } from '@tabler/icons-react'
import { useState } from 'react'
import { StatusBadge } from '@/ui'
import { useAgentForm } from '../form'
import { permissionBy, referenceTo, type Tool, useBindings } from './bindings'
import { Tokens } from './Tokens'
import { ToolSettings } from './ToolSettings'
import { useText } from './text'
import classes from './tools.module.css'

/** A tool, which unfolds into its settings. A built-in one is on with its group, so it has no switch. */
export function ToolRow({ tool }: { tool: Tool }) {
  const t = useText()
  const { values } = useAgentForm()
  const bindings = useBindings()
  const reference = referenceTo(tool)
  const binding = bindings.of(reference) ?? (tool.server ? undefined : reference)
  const broken = !!bindings.problem(reference) || Object.keys(bindings.errors(reference)).length > 0
  const [unfolded, setUnfolded] = useState(false)
  const [wasBroken, setWasBroken] = useState(false)
  if (broken !== wasBroken) {
    setWasBroken(broken)
    if (broken) setUnfolded(true)
  }

  const readOnly = binding?.read_only ?? tool.read_only
  const permission = binding && (binding.permission ?? permissionBy(values.permission_mode, readOnly))
  const fixed = Object.keys(binding?.fixed ?? {}).length
  return (
    <li className={classes.row}>
      {tool.server && (
        <Switch
          className={classes.switch}
          aria-label={tool.name}
          checked={!!binding}
          disabled={!binding && !!tool.problem}
          onChange={() => (binding ? bindings.remove([reference]) : bindings.add([reference]))}
        />
      )}
      <button type="button" className={classes.summary} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
        <span className={classes.name}>
          {tool.server ? <code>{tool.name}</code> : (tool.title ?? tool.name)}
          {broken && <StatusBadge tone="bad">{t('broken')}</StatusBadge>}
          {!readOnly && <Badge color="gray">{t('writes')}</Badge>}
          {permission === 'ask' && <Badge color="yellow">{t('asks')}</Badge>}
          {permission === 'deny' && <Badge color="red">{t('denied')}</Badge>}
          {fixed > 0 && <Badge>{t('fixedCount', { count: fixed })}</Badge>}
        </span>
        <Tokens count={binding && bindings.tokens(reference)} />
        <IconChevronDown size={15} />
        {tool.server && (
          <span className={classes.description}>
            {tool.problem ? t('unusable', { problem: tool.problem }) : tool.description || tool.title}
          </span>
        )}
      </button>
      {unfolded && binding && <ToolSettings tool={tool} binding={binding} />}
      {unfolded && !binding && !tool.problem && (
        <Text size="xs" c="dimmed" className={classes.settings}>
          {t('switchOnToSet')}
        </Text>
      )}
    </li>
  )
}
