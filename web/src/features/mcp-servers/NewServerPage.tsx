import { useNavigate } from '@tanstack/react-router'
import { Page, PageHeader } from '@/ui'
import { ServerForm } from './form/ServerForm'
import { useText } from './text'

export function NewServerPage() {
  const t = useText()
  const navigate = useNavigate()
  return (
    <Page width="narrow">
      <PageHeader title={t('add')} description={t('addLead')} back={{ to: '/mcp-servers', label: t('title') }} />
      <ServerForm onSaved={({ id }) => navigate({ to: '/mcp-servers/$id', params: { id }, ignoreBlocker: true })} />
    </Page>
  )
}
