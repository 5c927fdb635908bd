import { Button, Drawer, Text } from '@mantine/core'
import { usePages } from '@/api'
import { Loaded, useCommonText } from '@/ui'
import classes from './knowledge.module.css'
import { useText } from './text'
import type { Source } from './uploads'

type Passage = { source?: string; heading?: string; page?: number; text: string }

export function Passages({ label, items }: { label: string; items: Passage[] }) {
  const t = useText()
  return (
    <ol aria-label={label} className={classes.passages}>
      {items.map(({ source, heading, page, text }, index) => (
        <li key={index}>
          <Text fw={600}>{heading}</Text>
          <Text className={classes.text}>{text}</Text>
          <Text c="dimmed" size="xs" mt={4}>
            {[source, page && t('page', { page })].filter(Boolean).join(' · ')}
          </Text>
        </li>
      ))}
    </ol>
  )
}

/** Shows what was read from a source, which is all that an agent can know of it. */
export function SourcePassages({ source: { id, name }, onClose }: { source: Source; onClose(): void }) {
  const common = useCommonText()
  const query = usePages('/knowledge/sources/{id}/passages', { path: { id }, staleTime: 0 })
  return (
    <Drawer opened onClose={onClose} title={name} position="right" size="lg">
      <Loaded query={query}>{() => <Passages label={name} items={query.items} />}</Loaded>
      {query.hasNextPage && (
        <Button variant="subtle" mt="sm" fullWidth loading={query.isFetching} onClick={() => query.fetchNextPage()}>
          {common('more')}
        </Button>
      )}
    </Drawer>
  )
}
