import { Code, Group, Text } from '@mantine/core'
import type { ReactNode } from 'react'
import type { Schemas } from '@/api'
import { StatusBadge } from '@/ui'
import classes from './mcp.module.css'
import { useText } from './text'

type Props = { tool: Schemas['MCPServerTool']; aside?: ReactNode; children?: ReactNode }

export function ToolRow({ tool: { name, description, annotations, parameters, problem }, aside, children }: Props) {
  const t = useText()
  const [tone, kind] = problem
    ? (['bad', 'unusable'] as const)
    : annotations.read_only
      ? (['neutral', 'readOnly'] as const)
      : (['warning', 'writes'] as const)
  return (
    <li>
      <div>
        <Group gap="4px 8px">
          <Text ff="monospace" fz="0.8125rem" fw={600}>
            {name}
          </Text>
          <StatusBadge tone={tone}>{t(kind)}</StatusBadge>
        </Group>
        {description && (
          <Text c="dimmed" lineClamp={3}>
            {description}
          </Text>
        )}
        {parameters.length > 0 && (
          <Group gap={4} role="group" aria-label={t('parameters')}>
            {parameters.map((parameter) => (
              <Code key={parameter.name} title={parameter.description}>
                {parameter.name}
              </Code>
            ))}
          </Group>
        )}
        {problem && (
          <Text c="red" lang="en" className={classes.machine}>
            {problem}
          </Text>
        )}
        {children}
      </div>
      {aside}
    </li>
  )
}
