import { type BoxProps, Button, Group, Skeleton, Stack, Text, ThemeIcon, Title } from '@mantine/core'
import { type Icon, IconAlertTriangle } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { explain } from '@/api/problem'
import { useText } from './text'
import classes from './ui.module.css'

type EmptyStateProps = {
  icon: Icon
  color?: string
  title: string
  /** What the thing is for, in a sentence or two. */
  children?: ReactNode
  /** How to get the first one. */
  steps?: ReactNode[]
  action?: ReactNode
}

/** Stands where there is nothing yet, and teaches what to do. */
export function EmptyState({ icon: Glyph, color, title, children, steps, action }: EmptyStateProps) {
  return (
    <div className={classes.empty}>
      <div className={classes.emblem} aria-hidden>
        <ThemeIcon size={56} color={color}>
          <Glyph size={26} />
        </ThemeIcon>
        {!color && <span>•••</span>}
      </div>
      <Title order={2}>{title}</Title>
      {children && (
        <Text c="dimmed" component="div">
          {children}
        </Text>
      )}
      {steps && (
        <ol className={classes.steps}>
          {steps.map((step, index) => (
            <li key={index}>{step}</li>
          ))}
        </ol>
      )}
      {action && (
        <Group gap="xs" justify="center" mt="sm">
          {action}
        </Group>
      )}
    </div>
  )
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => void }) {
  const t = useText()
  const { title, detail } = explain(error)
  const retry = onRetry && (
    <Button variant="default" onClick={() => onRetry()}>
      {t('retry')}
    </Button>
  )
  return (
    <EmptyState icon={IconAlertTriangle} color="red" title={title} action={retry}>
      <span role="alert">{detail}</span>
    </EmptyState>
  )
}

/** Skeleton lines. They fade in late, so that a quick answer causes no flash. */
export function Loading({ rows = 3, ...box }: { rows?: number } & BoxProps) {
  const t = useText()
  return (
    <Stack gap="sm" role="status" aria-busy aria-label={t('loading')} className={classes.loading} {...box}>
      {Array.from({ length: rows }, (_, row) => (
        <Skeleton key={row} height={18} width={`${92 - (row % 3) * 18}%`} />
      ))}
    </Stack>
  )
}

export type Pending<Data> = { data: Data | undefined; error: unknown; refetch(): unknown }

/** Draws a query's data, or else its loading or error state. Data outlasts a failed refetch. */
export function Loaded<Data>({ query, children }: { query: Pending<Data>; children: (data: Data) => ReactNode }) {
  if (query.data !== undefined) return children(query.data)
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading p="md" />
}
