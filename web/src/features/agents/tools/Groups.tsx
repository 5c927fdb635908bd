import { Anchor, Switch, Text } from '@mantine/core'
import { Link } from '@tanstack/react-router'
import { type Schemas, useGet } from '@/api'
import { groupName } from '@/features/inbox/words'
import { Loaded, Section } from '@/ui'
import { useAgentForm } from '../form'
import { parametersIn } from './schema'
import { sum, Tokens } from './Tokens'
import { ToolRow } from './ToolRow'
import { builtinName, useText } from './text'
import classes from './tools.module.css'

/** Where each group's content or settings are. A contact's memory is beside their conversation. */
const pages: Record<string, string> = {
  knowledge: '/knowledge',
  catalog: '/catalog',
  agenda: '/agenda',
  memory: '/inbox',
  web: '/web-and-images',
  images: '/web-and-images',
  pages: '/published-pages',
}

export function Groups() {
  const t = useText()
  return (
    <Section title={t('builtin')} description={t('builtinLead')} flush>
      <Loaded query={useGet('/toolkit')}>
        {({ items }) => items.map((group) => <BuiltinGroup key={group.name} group={group} />)}
      </Loaded>
    </Section>
  )
}

function BuiltinGroup({ group: { name, tools } }: { group: Schemas['ToolkitGroup'] }) {
  const { values, estimate, set } = useAgentForm()
  const on = values.toolkit.includes(name)
  const own = estimate?.tools.filter((part) => !part.server_id && tools.some((tool) => tool.name === part.name))
  return (
    <section aria-label={groupName(name)} className={classes.group}>
      <div className={classes.row}>
        <Switch
          className={classes.switch}
          aria-label={groupName(name)}
          checked={on}
          onChange={() =>
            set({ toolkit: on ? values.toolkit.filter((other) => other !== name) : [...values.toolkit, name] })
          }
        />
        <div className={classes.summary}>
          <Text fw={600}>{groupName(name)}</Text>
          <Tokens count={on ? sum(own) : 0} />
          {pages[name] && (
            <Text size="xs" c="dimmed" style={{ gridColumn: '1 / -1' }}>
              {builtinName(`${name}.lead`)}{' '}
              <Anchor component={Link} to={pages[name]} inherit>
                {builtinName(`${name}.link`)}
              </Anchor>
            </Text>
          )}
        </div>
      </div>
      {on && (
        <ul className={classes.rows}>
          {tools.map((tool) => (
            <ToolRow
              key={tool.name}
              tool={{ ...tool, title: builtinName(tool.name), parameters: parametersIn(tool.input_schema) }}
            />
          ))}
        </ul>
      )}
    </section>
  )
}
