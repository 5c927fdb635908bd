import { Alert, Card, Group, SimpleGrid, Text } from '@mantine/core'
import { IconChartHistogram } from '@tabler/icons-react'
import type { ReactNode } from 'react'
import { useFormat } from '@/i18n/format'
import { ButtonLink, type Column, EmptyState, PagedTable, Section } from '@/ui'
import { Bars, type ChartProps, Columns } from './charts'
import { Amounts, isActive, type Report, type Row, Share, Tokens, useRowName } from './figures'
import classes from './reports.module.css'
import { useText } from './text'

type Props = { report: Report }

export function ReportView({ report }: Props) {
  const t = useText()
  if (!isActive(report.total)) {
    return (
      <Card>
        <EmptyState icon={IconChartHistogram} title={t('empty')}>
          {t('emptyBody')}
        </EmptyState>
      </Card>
    )
  }
  return (
    <>
      <Totals report={report} />
      {report.total.missing_prices.length > 0 && <MissingPrices report={report} />}
      <Charts report={report} />
      <Details report={report} />
    </>
  )
}

function Totals({ report: { total } }: Props) {
  const t = useText()
  const format = useFormat()
  const figure = (name: string, value: ReactNode, note: ReactNode) => (
    <div>
      <dt>{name}</dt>
      <dd>{value}</dd>
      <dd>{note}</dd>
    </div>
  )
  return (
    <Card component="section" padding={0} aria-label={t('totals')}>
      <dl className={classes.totals}>
        {figure(
          t('conversations'),
          format.number(total.conversations),
          t('neededCount', { count: total.needed_person }),
        )}
        {figure(t('alone'), <Share of={total.resolved_share} />, t('aloneCount', { count: total.resolved_alone }))}
        {figure(t('revenue'), <Amounts of={total.revenue} />, t('conversionCount', { count: total.conversions }))}
        {figure(
          t('modelCost'),
          <Amounts of={total.model_cost} />,
          <>
            <Tokens of={total.tokens} />
            {total.discarded_tokens > 0 &&
              t('discarded', { tokens: format.number(total.discarded_tokens, { notation: 'compact' }) })}
          </>,
        )}
        {figure(t('metaFees'), <Amounts of={total.meta_fees} />, t('billed', { count: total.billed_messages }))}
      </dl>
    </Card>
  )
}

function MissingPrices({ report: { total, from, to } }: Props) {
  const t = useText()
  const names = total.missing_prices.map((missing) => {
    const [, kind, name = missing, cached] = missing.match(/^(model|meta): (.*?)( \(cached\))?$/) ?? []
    if (kind === 'meta') return t('category', { category: name })
    return cached ? t('cache', { model: name }) : name
  })
  return (
    <Alert color="yellow" role="status" py="xs">
      <Group justify="space-between" gap="xs">
        <Text>
          <b>{t('missing')}</b> {names.join(', ')}.
        </Text>
        <ButtonLink to="/settings/prices" search={{ from, to } as never} size="xs" variant="default">
          {t('enterPrices')}
        </ButtonLink>
      </Group>
    </Alert>
  )
}

function Charts({ report: { by, rows, total } }: Props) {
  const t = useText()
  const nameOf = useRowName(by)
  const Chart = by === 'day' ? Columns : Bars
  const worth = Object.keys(total.revenue).map(
    (currency): Omit<ChartProps, 'rows' | 'nameOf'> => ({
      title: t('revenue'),
      currency,
      series: [{ name: t('value'), tone: 'main', of: (row) => row.revenue[currency] ?? 0 }],
    }),
  )
  const charts: typeof worth = [
    {
      title: t('conversations'),
      series: [
        { name: t('alone'), tone: 'main', of: (row) => row.resolved_alone },
        { name: t('needed'), tone: 'second', of: (row) => row.needed_person },
        { name: t('open'), tone: 'rest', of: (row) => row.conversations - row.resolved_alone - row.needed_person },
      ],
    },
    ...worth,
  ]
  if (!worth.length)
    charts.push({
      title: t('conversions'),
      series: [{ name: t('conversions'), tone: 'main', of: (row) => row.conversions }],
    })
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
      {charts.map((chart) => (
        <Section key={chart.currency ?? chart.title} title={chart.title}>
          <Chart {...chart} rows={rows} nameOf={nameOf} />
        </Section>
      ))}
    </SimpleGrid>
  )
}

function Details({ report: { by, rows, time_zone } }: Props) {
  const t = useText()
  const format = useFormat()
  const nameOf = useRowName(by)
  const figure = (title: string, cell: (row: Row) => ReactNode): Column<Row> => ({ title, cell, align: 'right' })
  const columns: Column<Row>[] = [
    {
      title: t(by),
      cell: (row) => (
        <Text fw={600} miw={by === 'day' ? 80 : 140}>
          {nameOf(row)}
        </Text>
      ),
    },
    figure(t('conversations'), (row) => format.number(row.conversations)),
    figure(t('alone'), (row) => <Share of={row.resolved_share} />),
    figure(t('needed'), (row) => format.number(row.needed_person)),
    figure(t('conversions'), (row) => format.number(row.conversions)),
    figure(t('value'), (row) => <Amounts of={row.revenue} />),
    figure(t('modelCost'), (row) => <Amounts of={row.model_cost} />),
    figure(t('metaFees'), (row) => <Amounts of={row.meta_fees} />),
  ]
  const items = (by === 'day' ? rows.toReversed() : rows).filter(isActive)
  return (
    <Section title={t('details')} description={t('zone', { zone: time_zone.replaceAll('_', ' ') })} flush>
      <PagedTable
        label={t('details')}
        query={{ items, data: items, error: null, refetch() {} }}
        columns={columns}
        rowKey={(row) => row.key}
        empty={null}
      />
    </Section>
  )
}
