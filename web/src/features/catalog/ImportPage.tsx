import { Alert, Button, Card, FileButton } from '@mantine/core'
import { IconAlertTriangle, IconTableImport } from '@tabler/icons-react'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useNavigate } from '@tanstack/react-router'
import { type DragEvent, useState } from 'react'
import { type Schemas, useAction } from '@/api'
import { untypedRequest } from '@/api/client'
import { EmptyState, Loading, Page, PageHeader } from '@/ui'
import { ImportColumns, type Reading } from './ImportColumns'
import { ImportReview } from './ImportReview'
import { useText } from './text'

const send = (path: string, body: File, { columns, ...query }: Reading & { skip_problems?: boolean }) =>
  untypedRequest('post', path, { body, query: { ...query, columns: columns?.join(',') } }) as Promise<
    Schemas['CatalogReport']
  >

export function ImportPage() {
  const t = useText()
  // The key tells a file from the same one corrected and chosen again.
  const [chosen, setChosen] = useState<{ file: File; key: number }>()
  const choose = (file?: File | null) => file && setChosen({ file, key: Date.now() })
  const drop = (event: DragEvent) => {
    event.preventDefault()
    choose(event.dataTransfer.files[0])
  }
  const picker = (
    <FileButton key={chosen?.key} onChange={choose} accept=".xlsx,.csv,.tsv,.txt">
      {(button) => (
        <Button variant={chosen ? 'default' : 'filled'} {...button}>
          {t(chosen ? 'another' : 'choose')}
        </Button>
      )}
    </FileButton>
  )
  return (
    <Page>
      <PageHeader
        title={t('import')}
        description={t('importLead')}
        back={{ to: '/catalog', label: t('title') }}
        actions={chosen && picker}
      />
      {chosen ? (
        <Wizard key={chosen.key} attempt={chosen.key} file={chosen.file} />
      ) : (
        <Card onDragOver={(event) => event.preventDefault()} onDrop={drop}>
          <EmptyState icon={IconTableImport} title={t('drop')} action={picker}>
            {t('dropBody')}
          </EmptyState>
        </Card>
      )}
    </Page>
  )
}

function Wizard({ file, attempt }: { file: File; attempt: number }) {
  const t = useText()
  const navigate = useNavigate()
  const [reading, setReading] = useState<Reading>({})
  const preview = useQuery({
    queryKey: ['import', attempt, reading],
    queryFn: () => send('/products/import/preview', file, reading),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  })
  const report = preview.data
  const run = useAction(() => send('/products/import', file, { ...reading, skip_problems: !!report?.failed }), {
    refresh: ['/products'],
    done: t('imported'),
    onSuccess: () => navigate({ to: '/catalog' }),
  })
  if (preview.error) {
    return (
      <Alert color="red" icon={<IconAlertTriangle />} title={t('unreadable')}>
        {preview.error.message.replace(/^file:/, file.name)}
        {Object.keys(reading).length > 0 && (
          <Button variant="default" display="block" mt="xs" onClick={() => setReading({})}>
            {t('startOver')}
          </Button>
        )}
      </Alert>
    )
  }
  if (!report) return <Loading rows={6} />
  const count = report.created + report.updated
  return (
    <>
      <ImportColumns name={file.name} report={report} reading={reading} onChange={setReading} />
      {report.columns.some(({ field }) => field === 'name' || field === 'code') ? (
        <ImportReview report={report}>
          <Button disabled={!count} loading={run.isPending || preview.isFetching} onClick={() => run.mutate()}>
            {t('confirm', { count })}
          </Button>
        </ImportReview>
      ) : (
        <Alert color="yellow">{t('needsName')}</Alert>
      )}
    </>
  )
}
