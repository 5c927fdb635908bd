import { Card, Text } from '@mantine/core'
import { IconHandStop } from '@tabler/icons-react'
import { usePages } from '@/api'
import { defineText } from '@/i18n'
import {
  type Column,
  EmptyState,
  Loaded,
  Named,
  Page,
  PagedTable,
  PageHeader,
  RelativeTime,
  Section,
  StatusBadge,
  type Tone,
} from '@/ui'
import { ConsentCard } from './ConsentCard'
import { type Consent, useHeadline, usePending } from './consents'

const useText = defineText({
  title: ['Pedidos de assistentes', "Assistants' requests"],
  lead: [
    'O que chega a um cliente ou apaga dados só acontece depois que alguém da equipe autoriza.',
    'What reaches a customer or erases data happens only once someone on the team allows it.',
  ],
  empty: ['Nada esperando por você', 'Nothing is waiting for you'],
  emptyBody: [
    'Quando um assistente pedir algo, um aviso aparece no alto de todas as telas.',
    'When an assistant asks for something, a banner appears at the top of every screen.',
  ],
  history: ['Últimos 30 dias', 'The last 30 days'],
  request: ['Pedido', 'Request'],
  outcome: ['Resultado', 'Outcome'],
  when: ['Quando', 'When'],
  unasked: ['Sem pedir autorização', 'Without asking'],
  pending: ['Esperando', 'Waiting'],
  running: ['Em andamento', 'Running'],
  done: ['Feito', 'Done'],
  failed: ['Falhou', 'Failed'],
  unknown: ['Interrompido', 'Interrupted'],
  denied: ['Negado', 'Denied'],
  withdrawn: ['Retirado', 'Withdrawn'],
  expired: ['Expirou', 'Expired'],
  void: ['Chave revogada', 'Key revoked'],
})

const tones: Partial<Record<Consent['state'], Tone>> = {
  running: 'info',
  done: 'good',
  failed: 'bad',
  unknown: 'warning',
}

export function ConsentsPage() {
  const t = useText()
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} />
      <Loaded query={usePending()}>
        {(pending) =>
          pending.length ? (
            pending.map((consent) => <ConsentCard key={consent.id} consent={consent} />)
          ) : (
            <Card padding={0}>
              <EmptyState icon={IconHandStop} title={t('empty')}>
                {t('emptyBody')}
              </EmptyState>
            </Card>
          )
        }
      </Loaded>
      <History />
    </Page>
  )
}

function History() {
  const t = useText()
  const headline = useHeadline()
  const all = usePages('/consents', { query: { all: true } })
  const items = all.items.filter(({ state }) => state !== 'pending')
  if (!items.length) return null
  const columns: Column<Consent>[] = [
    {
      title: t('request'),
      cell: (consent) => (
        <Named name={headline(consent)}>
          {consent.key_name}: {consent.reason}
        </Named>
      ),
    },
    {
      title: t('outcome'),
      cell: ({ state, decided_by, detail }) => (
        <>
          <StatusBadge tone={tones[state] ?? 'neutral'}>{t(state)}</StatusBadge>
          <Text c="dimmed" size="xs" maw="18rem">
            {[decided_by ?? (state === 'done' && t('unasked')), detail].filter(Boolean).join(': ')}
          </Text>
        </>
      ),
    },
    { title: t('when'), secondary: true, cell: ({ created_at }) => <RelativeTime at={created_at} /> },
  ]
  return (
    <Section title={t('history')} flush>
      <PagedTable
        label={t('history')}
        query={{ ...all, items }}
        columns={columns}
        rowKey={({ id }) => id}
        empty={null}
      />
    </Section>
  )
}
