import { ActionIcon, Badge, Group, Text, Title } from '@mantine/core'
import { IconChevronLeft, IconChevronRight, IconRoute, IconTag, IconTargetArrow } from '@tabler/icons-react'
import { useGet } from '@/api'
import { useText as useInboxText } from '@/features/inbox/text'
import { TraceTimeline } from '@/features/trace'
import { useFormat } from '@/i18n/format'
import { EmptyState, Loaded, StatusBadge } from '@/ui'
import type { Simulation } from './session'
import classes from './simulator.module.css'
import { useText } from './text'

type Props = { simulation?: Simulation; turnId?: string; onPick(turnId: string): void }

const tones = { bot: 'accent', waiting: 'warning', human: 'info', resolved: 'good' } as const

/** What the customer would not see: the conversation's state, and the trace of a turn. */
export function Backstage({ simulation, turnId, onPick }: Props) {
  const t = useText()
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className={classes.backstage} aria-label={t('backstage')} tabIndex={0}>
      {simulation && turnId ? (
        <>
          <State simulation={simulation} />
          <Turn simulation={simulation} turnId={turnId} onPick={onPick} />
        </>
      ) : (
        <EmptyState icon={IconRoute} title={t('empty')}>
          {t('emptyLead')}
        </EmptyState>
      )}
    </section>
  )
}

function State({ simulation: { status, status_name, tags, conversions } }: { simulation: Simulation }) {
  const t = useText()
  const format = useFormat()
  const statusName = useInboxText()
  return (
    <Group gap={6} role="group" aria-label={t('state')}>
      <StatusBadge tone={tones[status]}>{status_name || statusName(status)}</StatusBadge>
      {tags.map((tag) => (
        <Badge key={tag} color="gray" leftSection={<IconTag size={12} role="img" title={t('tag')} />}>
          {tag}
        </Badge>
      ))}
      {conversions.map(({ id, name, value, currency }) => (
        <Badge key={id} color="green" leftSection={<IconTargetArrow size={12} role="img" title={t('conversion')} />}>
          {value === null ? name : `${name} · ${format.money(value, currency)}`}
        </Badge>
      ))}
    </Group>
  )
}

function Turn({ simulation: { id, turns, trace }, turnId, onPick }: Required<Props>) {
  const t = useText()
  const index = turns.findIndex((turn) => turn.id === turnId)
  const newest = trace?.id === turnId ? trace : undefined
  const older = useGet('/simulations/{id}/turns/{turn_id}', { path: { id, turn_id: turnId }, enabled: !newest })
  const step = (by: number, label: string, Glyph: typeof IconChevronLeft) => {
    const turn = turns[index + by]
    return (
      <ActionIcon aria-label={label} disabled={!turn} bg="none" onClick={() => turn && onPick(turn.id)}>
        <Glyph size={16} />
      </ActionIcon>
    )
  }
  return (
    <div className={classes.turn}>
      <Group gap={0} mb="xs">
        <Title order={3} size="h4" flex={1}>
          {t('why')}
        </Title>
        {step(-1, t('previous'), IconChevronLeft)}
        <Text size="xs" c="dimmed">
          {t('turnOf', { turn: index + 1, all: turns.length })}
        </Text>
        {step(1, t('next'), IconChevronRight)}
      </Group>
      <Loaded query={{ ...older, data: newest ?? older.data }}>
        {(shown) => <TraceTimeline key={turnId} trace={shown} />}
      </Loaded>
    </div>
  )
}
