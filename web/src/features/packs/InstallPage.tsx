import { Alert, Button, FileButton, Group, SimpleGrid, Text, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { IconBuildingStore, IconStethoscope, IconUpload } from '@tabler/icons-react'
import { useRef, useState } from 'react'
import { type Body, Problem, request, type Schemas, useAction, useGet } from '@/api'
import { explain } from '@/api/problem'
import { Form, Loaded, Page, PageHeader, Section, useCommonText } from '@/ui'
import { Review } from './Review'
import { useText } from './text'

const maxBytes = 2 << 20
const icons = { shop: IconBuildingStore, clinic: IconStethoscope }

export function InstallPage() {
  const [review, setReview] = useState<Schemas['PackReview']>()
  return (
    <Page key={review ? 'review' : 'sources'} width="narrow">
      {review ? <Review review={review} onBack={() => setReview(undefined)} /> : <Sources onRead={setReview} />}
    </Page>
  )
}

function Sources({ onRead }: { onRead(review: Schemas['PackReview']): void }) {
  const t = useText()
  const common = useCommonText()
  const shipped = useGet('/packs')
  const form = useForm({ initialValues: { url: '' }, validate: { url: isNotEmpty(common('required')) } })
  const forgetFile = useRef<() => void>(null)
  const read = useAction(
    async (source: Body<'post', '/packs/review'> | File) => {
      if (source instanceof File && source.size > maxBytes) throw Problem.about('content', t('tooLarge'))
      const body = source instanceof File ? { content: await source.text() } : source
      return request('post', '/packs/review', { body })
    },
    { form, quiet: true, onSuccess: onRead },
  )
  function choose(file: File | null) {
    if (file) read.mutate(file)
    forgetFile.current?.() // so that the same file, once mended, can be chosen again
  }
  return (
    <>
      <PageHeader title={t('title')} description={t('lead')} back={{ to: '/agents', label: t('agents') }} />
      <Loaded query={shipped}>
        {({ items }) => (
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            {items.map(({ name, content }) => {
              const Glyph = icons[name]
              const review = (
                <Button variant="default" leftSection={<Glyph size={16} />} onClick={() => read.mutate({ content })}>
                  {t('reviewOf', { name: t(name) })}
                </Button>
              )
              return (
                <Section key={name} title={t(name)}>
                  <Text c="dimmed" mih={{ sm: '4lh' }}>
                    {t(`${name}.lead`)}
                  </Text>
                  {review}
                </Section>
              )
            })}
          </SimpleGrid>
        )}
      </Loaded>
      <Section title={t('elsewhere')} description={t('elsewhereLead')}>
        <Form form={form} onSubmit={read.mutate}>
          <TextInput
            type="url"
            label={t('address')}
            description={t('addressHint')}
            placeholder="https://"
            {...form.getInputProps('url')}
          />
          {read.error && !read.error.fields?.url && (
            <Alert color="red" title={t('unreadable')}>
              {read.error.fields?.content ?? explain(read.error).detail}
            </Alert>
          )}
          <Group justify="space-between" gap="xs">
            <FileButton onChange={choose} resetRef={forgetFile} accept=".yaml,.yml">
              {(props) => (
                <Button variant="default" leftSection={<IconUpload size={16} />} {...props}>
                  {t('chooseFile')}
                </Button>
              )}
            </FileButton>
            <Button type="submit" loading={read.isPending}>
              {t('review')}
            </Button>
          </Group>
        </Form>
      </Section>
    </>
  )
}
