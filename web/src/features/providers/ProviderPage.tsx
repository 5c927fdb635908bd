import { Button } from '@mantine/core'
import { IconTrash } from '@tabler/icons-react'
import { useNavigate, useParams } from '@tanstack/react-router'
import { useState } from 'react'
import { Problem, refresh, request, useAction, useGet } from '@/api'
import { NextStep } from '@/features/start/NextStep'
import { confirm, Loaded, Page, PageHeader, useCommonText } from '@/ui'
import { ProviderForm } from './ProviderForm'
import { ProviderTest } from './ProviderTest'
import { useText } from './text'

const list = '/settings/providers'

export function NewProviderPage() {
  const t = useText()
  const navigate = useNavigate()
  return (
    <Page width="narrow">
      <PageHeader title={t('newTitle')} back={{ to: list, label: t('title') }} />
      <ProviderForm onSaved={({ id }) => navigate({ to: `${list}/$id`, params: { id }, ignoreBlocker: true })} />
    </Page>
  )
}

export function ProviderPage() {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const { id = '' } = useParams({ strict: false })
  const query = useGet('/model-providers/{id}', { path: { id } })
  const [saves, setSaves] = useState(0)
  const remove = useAction(
    () => request('delete', '/model-providers/{id}', { path: { id } }).catch(Problem.reword(409, t('inUse'))),
    {
      done: t('deleted'),
      onSuccess: () => navigate({ to: list, ignoreBlocker: true }).then(() => refresh('/model-providers')),
    },
  )
  async function askToRemove(name: string) {
    const question = { title: t('deleteTitle', { name }), body: t('deleteBody'), action: common('delete') }
    if (await confirm({ ...question, danger: true })) remove.mutate()
  }
  return (
    <Page width="narrow">
      <Loaded query={query}>
        {(provider) => (
          <>
            <PageHeader
              title={provider.name}
              back={{ to: list, label: t('title') }}
              actions={
                <Button
                  variant="default"
                  leftSection={<IconTrash size={16} />}
                  loading={remove.isPending}
                  onClick={() => askToRemove(provider.name)}
                >
                  {common('delete')}
                </Button>
              }
            />
            <NextStep after="model" />
            <ProviderTest key={`test ${id} ${saves}`} id={id} />
            <ProviderForm key={`form ${id} ${saves}`} provider={provider} onSaved={() => setSaves(saves + 1)} />
          </>
        )}
      </Loaded>
    </Page>
  )
}
