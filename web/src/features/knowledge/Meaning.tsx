import { Button, NativeSelect, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { request, type Schemas, useAction } from '@/api'
import { Form, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

export function Meaning({
  saved,
  providers,
}: {
  saved: Schemas['KnowledgeSettings']
  providers: Schemas['Provider'][]
}) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({
    initialValues: { embeddings: saved.embeddings ?? { provider_id: '', model: 'text-embedding-3-small' } },
    validate: {
      embeddings: {
        model: (model, { embeddings }) => (embeddings.provider_id && !model.trim() ? common('required') : null),
      },
    },
  })
  const save = useAction(
    (values: typeof form.values) =>
      request('put', '/knowledge/settings', { body: values.embeddings.provider_id ? values : {} }),
    {
      form,
      refresh: ['/knowledge/settings', '/knowledge/sources'],
      done: common('saved'),
      onSuccess: (_, values) => form.resetDirty(values),
    },
  )
  useUnsavedGuard(form.isDirty)
  const submit = (
    <Button type="submit" variant="default" loading={save.isPending}>
      {common('save')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('meaning')} description={t('meaningLead')} footer={submit}>
        <NativeSelect
          label={t('provider')}
          data={[{ value: '', label: t('off') }, ...providers.map(({ id, name }) => ({ value: id, label: name }))]}
          {...form.getInputProps('embeddings.provider_id')}
        />
        {form.values.embeddings.provider_id && (
          <TextInput
            label={t('model')}
            description={t('modelHint')}
            spellCheck={false}
            {...form.getInputProps('embeddings.model')}
          />
        )}
      </Section>
    </Form>
  )
}
