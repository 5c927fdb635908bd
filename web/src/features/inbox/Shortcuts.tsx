import { Group, Kbd, Modal, SimpleGrid, Stack, Text, Title } from '@mantine/core'
import { keyName, keys } from './keys'
import { useText } from './text'

export function Shortcuts({ onClose }: { onClose(): void }) {
  const t = useText()
  const named = (...names: (keyof typeof keys)[]) => names.map((name) => [t(name), keys[name]])
  const groups = {
    [t('around')]: [
      [t('next'), 'J', keys.next],
      [t('previous'), 'K', keys.previous],
      [t('search'), '/'],
      [t('write'), 'R'],
      ...named('details'),
      [t('shortcuts'), '?'],
    ],
    [t('conversation')]: named('claim', 'transfer', 'handBack', 'resolve', 'snooze'),
    [t('writing')]: [[t('send'), 'Enter'], [t('newLine'), 'Shift+Enter'], [t('quickReplies'), '/'], ...named('note')],
    Copilot: [...named('ask', 'accept'), [t('edit'), 'Tab'], [t('dismiss'), 'Esc']],
  }
  return (
    <Modal opened onClose={onClose} title={t('shortcuts')} size="46rem">
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl">
        {Object.entries(groups).map(([title, lines]) => (
          <Stack key={title} gap={6}>
            <Title order={3}>{title}</Title>
            {lines.map(([label, ...combinations]) => (
              <Group key={label} gap={4} wrap="nowrap">
                <Text flex={1}>{label}</Text>
                {combinations.map((combination) => (
                  <Kbd key={combination}>{keyName(combination)}</Kbd>
                ))}
              </Group>
            ))}
          </Stack>
        ))}
      </SimpleGrid>
    </Modal>
  )
}
