import { Modal, Select, Text } from '@mantine/core'
import { useState } from 'react'
import { useAll } from '@/api'
import { Loaded } from '@/ui'
import { useView } from '../view'
import { TemplateForm } from './TemplateForm'
import { useText } from './text'

export function StartDialog({ onClose }: { onClose(): void }) {
  const t = useText()
  const { open } = useView()
  const channels = useAll('/channels')
  const [chosen, setChosen] = useState<string | null>(null)
  const channelId = chosen ?? channels.data?.[0]?.id
  return (
    <Modal opened onClose={onClose} title={t('start')} size="46rem">
      <Loaded query={channels}>
        {(all) => (
          <>
            {all.length > 1 && (
              <Select
                label={t('from')}
                mb="md"
                data={all.map(({ id, name, display_number }) => ({ value: id, label: `${name} · ${display_number}` }))}
                value={channelId}
                onChange={setChosen}
              />
            )}
            {channelId ? (
              <TemplateForm
                key={channelId}
                channelId={channelId}
                onSent={({ conversation_id }) => {
                  onClose()
                  open(conversation_id, { queue: 'mine' })
                }}
              />
            ) : (
              <Text c="dimmed">{t('noChannel')}</Text>
            )}
          </>
        )}
      </Loaded>
    </Modal>
  )
}
