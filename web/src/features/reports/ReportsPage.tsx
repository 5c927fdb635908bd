import { Button, Group, SegmentedControl } from '@mantine/core'
import { IconDownload } from '@tabler/icons-react'
import { keepPreviousData } from '@tanstack/react-query'
import { useNavigate, useSearch } from '@tanstack/react-router'
import { apiUrl, useGet } from '@/api'
import { ButtonLink, Loaded, Page, PageHeader } from '@/ui'
import { lastDays, Period } from './Period'
import { ReportView } from './ReportView'
import { groupings, type Search } from './routes'
import { useText } from './text'

export function ReportsPage() {
  return (
    <Page width="wide">
      <Loaded query={useGet('/tenant')}>{({ time_zone }) => <Reports zone={time_zone} />}</Loaded>
    </Page>
  )
}

function Reports({ zone }: { zone: string }) {
  const t = useText()
  const navigate = useNavigate()
  const search = useSearch({ from: '/shell/reports' })
  const month = lastDays(30, zone)
  const { by = 'day', from = month.from, to = month.to } = search
  const query = { by, from, to }
  const report = useGet('/reports', { query, placeholderData: keepPreviousData })
  const choose = (choice: Search) =>
    navigate({ to: '/reports', search: { ...search, ...choice }, replace: true, resetScroll: false })
  const actions = (
    <>
      <ButtonLink to="/reports/conversions" variant="default">
        {t('seeConversions')}
      </ButtonLink>
      <Button
        component="a"
        download
        href={apiUrl('/reports.csv', query)}
        variant="default"
        leftSection={<IconDownload size={16} />}
      >
        {t('export')}
      </Button>
    </>
  )
  return (
    <>
      <PageHeader title={t('title')} description={t('lead')} actions={actions} />
      <Group justify="space-between" align="flex-start" gap="xs">
        <SegmentedControl
          w={{ base: '100%', xs: 'auto' }}
          aria-label={t('groupBy')}
          data={groupings.map((value) => ({ value, label: t(`by_${value}`) }))}
          value={by}
          onChange={(value) => choose({ by: value as Search['by'] })}
        />
        <Period days={query} zone={zone} onChange={choose} />
      </Group>
      <Loaded query={report}>{(loaded) => <ReportView report={loaded} />}</Loaded>
    </>
  )
}
