import { Button, Group, Stack, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconSearch } from '@tabler/icons-react'
import { request, useAction } from '@/api'
import { Form, Section } from '@/ui'
import { Passages } from './passages'
import { useText } from './text'

export function TryQuestion() {
  const t = useText()
  const form = useForm({ initialValues: { query: '' } })
  const search = useAction((query: string) => request('post', '/knowledge/search', { body: { query } }), { form })
  const results = search.data
  return (
    <Section title={t('try')} description={t('tryLead')}>
      <Form form={form} onSubmit={({ query }) => (query.trim() ? search.mutate(query) : search.reset())}>
        <Group gap="xs" align="flex-start" wrap="nowrap">
          <TextInput
            aria-label={t('question')}
            placeholder={t('example')}
            leftSection={<IconSearch size={16} />}
            maxLength={1000}
            flex={1}
            {...form.getInputProps('query')}
          />
          <Button type="submit" variant="default" loading={search.isPending}>
            {t('search')}
          </Button>
        </Group>
        {results && (
          <Stack gap="xs" role="status">
            {results.embedding_error && <Text c="yellow">{t('wordsOnly', { error: results.embedding_error })}</Text>}
            {results.items.length ? (
              <Passages label={t('found')} items={results.items} />
            ) : (
              <Text c="dimmed">{t('nothing')}</Text>
            )}
          </Stack>
        )}
      </Form>
    </Section>
  )
}
