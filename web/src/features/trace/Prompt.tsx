import { Button, Stack, Text } from '@mantine/core'
import { useDisclosure } from '@mantine/hooks'
import { IconChevronDown, IconChevronUp } from '@tabler/icons-react'
import type { Schemas } from '@/api'
import { JsonTree } from '@/ui'
import { Field, Payload } from './parts'
import { useText } from './text'

const roles = { user: 'fromCustomer', assistant: 'fromModel', tool: 'fromTool' } as const

/** The last request to the model, folded away until it is asked for. */
export function Prompt({ prompt }: { prompt: Schemas['TurnPrompt'] }) {
  const t = useText()
  const [opened, { toggle }] = useDisclosure()
  const tools = Object.fromEntries(prompt.tools.map(({ name, ...tool }) => [name, tool]))
  return (
    <div>
      <Button
        variant="default"
        size="xs"
        onClick={toggle}
        aria-expanded={opened}
        rightSection={opened ? <IconChevronUp size={14} /> : <IconChevronDown size={14} />}
      >
        {t('prompt')}
      </Button>
      {opened && (
        <Stack gap="sm" mt="sm">
          <Text size="xs" c="dimmed">
            {t('promptLead')}
          </Text>
          <Field label={t('instructions')}>
            <Payload text={prompt.instructions} />
          </Field>
          <Field label={t('tools', { count: prompt.tools.length })}>
            <JsonTree value={tools} depth={1} />
          </Field>
          {prompt.messages.map(({ role, text, calls = [], files = [] }, index) => (
            <Field key={index} label={t(roles[role as keyof typeof roles] ?? 'fromProsa')}>
              <Payload
                text={[
                  text,
                  ...calls.map((call) => `${call.name}(${call.arguments})`),
                  ...files.map((file) => `[${file.name || file.mime}]`),
                ]
                  .filter(Boolean)
                  .join('\n')}
              />
            </Field>
          ))}
        </Stack>
      )}
    </div>
  )
}
