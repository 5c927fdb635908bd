import { Box, Text } from '@mantine/core'
import { IconTargetArrow } from '@tabler/icons-react'
import { request, type Schemas, useAction, usePages } from '@/api'
import {
  AnchorLink,
  type Column,
  confirm,
  EmptyState,
  Money,
  menuColumn,
  Named,
  Page,
  PagedTable,
  PageHeader,
  RelativeTime,
  StatusBadge,
  useCommonText,
} from '@/ui'
import { useText } from './text'

type Conversion = Schemas['Conversion']

const tones = { sent: 'good', pending: 'info', unconfirmed: 'warning', failed: 'bad', skipped: 'neutral' } as const
const usualNames = ['purchase', 'initiate_checkout', 'schedule'] as const

export function Conversions() {
  const t = useText()
  const common = useCommonText()
  const conversions = usePages('/conversions')
  const remove = useAction((id: string) => request('delete', '/conversions/{id}', { path: { id } }), {
    refresh: ['/conversions', '/reports'],
  })
  const askToRemove = async ({ id }: Conversion) => {
    if (await confirm({ title: t('deleteTitle'), body: t('deleteBody'), action: common('delete'), danger: true }))
      remove.mutate(id)
  }
  const nameOf = ({ name }: Conversion) => {
    const usual = usualNames.find((each) => each === name)
    return usual ? t(usual) : name
  }
  const columns: Column<Conversion>[] = [
    {
      title: t('event'),
      cell: (row) => (
        <Box miw={140}>
          <Named name={nameOf(row)}>{row.external_id}</Named>
        </Box>
      ),
    },
    {
      title: t('value'),
      align: 'right',
      cell: ({ value, currency }) => (value === null ? '—' : <Money amount={value} currency={currency || undefined} />),
    },
    {
      title: t('conversation'),
      cell: ({ conversation_id: id }) =>
        id ? (
          <AnchorLink to="/inbox/$id" params={{ id } as never}>
            {t('openConversation')}
          </AnchorLink>
        ) : (
          '—'
        ),
    },
    { title: t('when'), cell: (row) => <RelativeTime at={row.created_at} /> },
    { title: t('ad'), cell: ({ ad }) => <Text miw={140}>{ad?.headline || ad?.source_id || '—'}</Text> },
    { title: t('meta'), cell: (row) => <AtMeta conversion={row} /> },
    menuColumn(nameOf, (row) => [{ label: common('delete'), danger: true, run: () => askToRemove(row) }]),
  ]
  const empty = (
    <EmptyState icon={IconTargetArrow} title={t('noConversions')} steps={[t('stepTool'), t('stepPix')]}>
      {t('noConversionsBody')}
    </EmptyState>
  )
  return (
    <Page width="wide">
      <PageHeader
        title={t('conversions')}
        description={t('conversionsLead')}
        back={{ to: '/reports', label: t('title') }}
      />
      <PagedTable
        label={t('conversions')}
        query={conversions}
        columns={columns}
        rowKey={(row) => row.id}
        empty={empty}
      />
    </Page>
  )
}

function AtMeta({ conversion: { ad, meta } }: { conversion: Conversion }) {
  const t = useText()
  if (!meta) return ad ? <Text c="dimmed">{t('notReported')}</Text> : '—'
  return (
    <>
      <StatusBadge tone={tones[meta.state]}>{t(meta.state)}</StatusBadge>
      <Text size="xs" c="dimmed" maw={260}>
        {meta.error}
      </Text>
    </>
  )
}
