import { Button, FileButton } from '@mantine/core'
import { useWindowEvent } from '@mantine/hooks'
import { IconBooks, IconLink, IconUpload } from '@tabler/icons-react'
import { useEffect, useState } from 'react'
import { useAll, useGet, usePages } from '@/api'
import { useSession } from '@/shell/session'
import { EmptyState, Loaded, Page, PageHeader } from '@/ui'
import { AddPage } from './dialogs'
import { Meaning } from './Meaning'
import { Sources } from './Sources'
import { TryQuestion } from './TryQuestion'
import { useText } from './text'
import { fileTypes, isBusy, useUpload } from './uploads'

export function KnowledgePage() {
  const t = useText()
  const admin = useSession().can('admin')
  const [adding, setAdding] = useState(false)
  const [busy, setBusy] = useState(false)
  const sources = usePages('/knowledge/sources', { refetchInterval: busy && 1000 })
  useEffect(() => setBusy(sources.items.some(isBusy)), [sources.items])
  const upload = useUpload(sources.items)

  useWindowEvent('dragover', (event) => {
    if (admin && event.dataTransfer?.types.includes('Files')) event.preventDefault()
  })
  useWindowEvent('drop', (event) => {
    if (!admin || !event.dataTransfer?.files.length) return
    event.preventDefault()
    upload.mutate({ files: [...event.dataTransfer.files] })
  })

  const actions = admin && (
    <>
      <Button variant="default" leftSection={<IconLink size={16} />} onClick={() => setAdding(true)}>
        {t('addPage')}
      </Button>
      {/* A new key empties the input, so that the same file can be chosen again. */}
      <FileButton key={upload.submittedAt} multiple accept={fileTypes} onChange={(files) => upload.mutate({ files })}>
        {(props) => (
          <Button leftSection={<IconUpload size={16} />} loading={upload.isPending} {...props}>
            {t('upload')}
          </Button>
        )}
      </FileButton>
    </>
  )
  const empty = (
    <EmptyState
      icon={IconBooks}
      title={t('empty')}
      steps={admin ? [t('stepUpload'), t('stepTry'), t('stepOn')] : undefined}
    >
      {t(admin ? 'emptyBody' : 'askAdmin')}
    </EmptyState>
  )
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} actions={actions} />
      {sources.items.length > 0 && <TryQuestion />}
      <Sources query={sources} admin={admin} empty={empty} />
      {admin && <Settings />}
      {adding && <AddPage onClose={() => setAdding(false)} />}
    </Page>
  )
}

function Settings() {
  const settings = useGet('/knowledge/settings')
  const providers = useAll('/model-providers')
  return (
    <Loaded query={settings}>
      {(saved) => <Loaded query={providers}>{(all) => <Meaning saved={saved} providers={all} />}</Loaded>}
    </Loaded>
  )
}
