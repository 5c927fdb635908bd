import { FileButton, Menu, Modal } from '@mantine/core'
import { IconPaperclip, IconPlus, IconTemplate } from '@tabler/icons-react'
import { useRef } from 'react'
import { IconButton } from '../IconButton'
import type { Conversation } from '../types'
import { ElementForm } from './ElementForm'
import { type ElementType, kinds } from './elements'
import { FilesForm } from './FilesForm'
import type { Receipt } from './send'
import { TemplateForm } from './TemplateForm'
import { useText } from './text'

/** Something other than text that is being made. */
export type Extra = ElementType | 'template' | File[]

export function ExtraButtons({ onPick }: { onPick(extra: Extra): void }) {
  const t = useText()
  const reset = useRef<() => void>(null)
  const pickFiles = (files: File[]) => {
    if (files.length) onPick(files)
    reset.current?.()
  }
  return (
    <>
      <FileButton multiple resetRef={reset} onChange={pickFiles}>
        {(button) => <IconButton icon={IconPaperclip} label={t('attach')} {...button} />}
      </FileButton>
      <Menu position="top-start" width={190}>
        <Menu.Target>
          <IconButton icon={IconPlus} label={t('insert')} />
        </Menu.Target>
        <Menu.Dropdown>
          {Object.entries({ ...kinds, template: { icon: IconTemplate } }).map(([name, { icon: Glyph }]) => (
            <Menu.Item key={name} leftSection={<Glyph size={16} />} onClick={() => onPick(name as ElementType)}>
              {t(name as ElementType)}
            </Menu.Item>
          ))}
        </Menu.Dropdown>
      </Menu>
    </>
  )
}

type Props = { extra: Extra; conversation: Conversation; onSent(receipt: Receipt): void; onClose(): void }

export function ExtraDialog({ extra, conversation, onSent, onClose }: Props) {
  const t = useText()
  const shared = {
    conversationId: conversation.id,
    onSent(receipt: Receipt) {
      onClose()
      onSent(receipt)
    },
  }
  const title = Array.isArray(extra) ? t('files', { count: extra.length }) : t(extra)
  return (
    <Modal opened onClose={onClose} title={title} size="46rem" closeOnClickOutside={false}>
      {Array.isArray(extra) ? (
        <FilesForm files={extra} {...shared} />
      ) : extra === 'template' ? (
        <TemplateForm channelId={conversation.channel_id} {...shared} />
      ) : (
        <ElementForm type={extra} {...shared} />
      )}
    </Modal>
  )
}
