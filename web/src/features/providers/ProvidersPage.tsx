import { Text } from '@mantine/core'
import { IconBrain, IconPlus } from '@tabler/icons-react'
import { useNavigate } from '@tanstack/react-router'
import { usePages } from '@/api'
import { AnchorLink, ButtonLink, EmptyState, Page, PagedTable, PageHeader, useCommonText } from '@/ui'
import { useText } from './text'

export function ProvidersPage() {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const providers = usePages('/model-providers')
  const add = (
    <ButtonLink to="/settings/providers/new" leftSection={<IconPlus size={16} />}>
      {t('add')}
    </ButtonLink>
  )
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} actions={providers.items.length > 0 && add} />
      <PagedTable
        label={t('title')}
        query={providers}
        rowKey={({ id }) => id}
        onRowClick={({ id }) => navigate({ to: '/settings/providers/$id', params: { id } })}
        empty={
          <EmptyState icon={IconBrain} title={t('empty')} action={add}>
            {t('emptyLead')}
          </EmptyState>
        }
        columns={[
          {
            title: common('name'),
            cell: ({ id, name, base_url }) => (
              <>
                <AnchorLink to="/settings/providers/$id" params={{ id }} c="inherit" fw={600} underline="hover">
                  {name}
                </AnchorLink>
                <Text size="xs" c="dimmed" ff="monospace" style={{ overflowWrap: 'anywhere' }}>
                  {base_url}
                </Text>
              </>
            ),
          },
          { title: t('api'), secondary: true, cell: ({ api }) => (api === 'chat' ? 'Chat Completions' : 'Responses') },
          {
            title: t('voiceNotes'),
            secondary: true,
            cell: ({ transcription_model: model }) => (model === 'off' ? t('off') : model),
          },
        ]}
      />
    </Page>
  )
}
