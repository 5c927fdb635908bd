import { Anchor, Button, Modal } from '@mantine/core'
import { IconRefresh, IconTemplate } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, usePages } from '@/api'
import { partsOf, type Template } from '@/features/inbox/composer/templates'
import { EmptyState, PagedTable, Section, StatusBadge, useCommonText } from '@/ui'
import { type Element, ElementView, Wall } from '@/whatsapp'
import { useText } from './text'

const tones = { APPROVED: 'good', PENDING: 'info', REJECTED: 'bad', PAUSED: 'warning', DISABLED: 'bad' } as const
const categories = ['MARKETING', 'UTILITY', 'AUTHENTICATION'] as const

/** A template with its blanks left in. Its buttons, of whatever kind, are drawn as replies. */
function previewOf(template: Template): Element {
  const { header, file, body, footer, buttons } = partsOf(template)
  return { type: 'buttons', header: header ?? (file && `[${useText.t('file')}]`), text: body, footer, buttons }
}

export function Templates({ channel: { id } }: { channel: Schemas['Channel'] }) {
  const t = useText()
  const common = useCommonText()
  const templates = usePages('/channels/{id}/templates', { path: { id } })
  const [shown, setShown] = useState<Template>()
  const sync = useAction(() => request('post', '/channels/{id}/templates/sync', { path: { id } }), {
    refresh: ['/channels/{id}/templates'],
    done: t('synced'),
  })
  const action = (
    <Button
      variant="default"
      leftSection={<IconRefresh size={16} />}
      loading={sync.isPending}
      onClick={() => sync.mutate()}
    >
      {t('sync')}
    </Button>
  )
  return (
    <Section flush title={t('templates')} description={t('templatesLead')} actions={action}>
      <PagedTable
        label={t('templates')}
        query={templates}
        rowKey={({ name, language }) => `${name} ${language}`}
        onRowClick={(template) => setShown(template)}
        empty={
          <EmptyState icon={IconTemplate} title={t('noTemplates')}>
            {t('noTemplatesLead')}
          </EmptyState>
        }
        columns={[
          {
            title: common('name'),
            cell: (template) => (
              <Anchor
                component="button"
                ta="left"
                style={{ overflowWrap: 'anywhere' }}
                onClick={() => setShown(template)}
              >
                {template.name}
              </Anchor>
            ),
          },
          {
            title: t('category'),
            secondary: true,
            cell({ category }) {
              const known = categories.find((one) => one === category)
              return known ? t(known) : category
            },
          },
          { title: t('language'), secondary: true, cell: ({ language }) => language },
          {
            title: t('state'),
            cell({ status }) {
              const known = status in tones && (status as keyof typeof tones)
              return <StatusBadge tone={known ? tones[known] : 'neutral'}>{known ? t(known) : status}</StatusBadge>
            },
          },
        ]}
      />
      <Modal opened={!!shown} onClose={() => setShown(undefined)} title={shown?.name}>
        <Wall bdrs="lg">{shown && <ElementView element={previewOf(shown)} />}</Wall>
      </Modal>
    </Section>
  )
}
