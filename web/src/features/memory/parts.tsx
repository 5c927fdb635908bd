import { ActionIcon, Button, Group, Text, Title, Tooltip } from '@mantine/core'
import type { Icon } from '@tabler/icons-react'
import { type ReactNode, useId } from 'react'
import { RelativeTime, useCommonText } from '@/ui'
import { useText } from './text'

export function Part({ title, action, children }: { title: string; action: ReactNode; children: ReactNode }) {
  const id = useId()
  return (
    <section aria-labelledby={id}>
      <Group justify="space-between" wrap="nowrap" mih={28} mb={4}>
        <Title order={3} id={id} fz="sm">
          {title}
        </Title>
        {action}
      </Group>
      {children}
    </section>
  )
}

export function IconButton({ icon: Glyph, label, onClick }: { icon: Icon; label: string; onClick(): void }) {
  return (
    <Tooltip label={label}>
      <ActionIcon color="gray" aria-label={label} onClick={onClick}>
        <Glyph size={16} />
      </ActionIcon>
    </Tooltip>
  )
}

/** A remembered text, with who wrote it and when. */
export function Written({ text, by_staff, updated_at }: { text: string; by_staff: boolean; updated_at?: string }) {
  const t = useText()
  return (
    <>
      <Text style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{text}</Text>
      <Text size="xs" c="dimmed">
        {t(by_staff ? 'byStaff' : 'byAgent')} · {updated_at && <RelativeTime at={updated_at} />}
      </Text>
    </>
  )
}

export function SaveOrCancel({ saving, onCancel }: { saving: boolean; onCancel(): void }) {
  const common = useCommonText()
  return (
    <Group gap="xs" justify="flex-end">
      <Button size="xs" variant="default" onClick={onCancel}>
        {common('cancel')}
      </Button>
      <Button size="xs" type="submit" loading={saving}>
        {common('save')}
      </Button>
    </Group>
  )
}
