import { Button, Select, SimpleGrid, TagsInput, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { Problem, request, type Schemas, useAction } from '@/api'
import { Form, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { useText } from './text'

type Settings = Required<Schemas['ElementPixSettings']>

/** Words the API's refusal of a key or of a list's entry, and puts it on the form's field. */
function reword(error: Problem, pix: Settings) {
  const { t } = useText
  const [, field, index] = Object.keys(error.fields)[0]?.split('.') ?? []
  if (field === 'key') return Problem.about('pix.key', t('badKey'))
  if (field !== 'allowed_keys' && field !== 'allowed_hosts') return error
  const entry = pix[field][Number(index)] ?? ''
  return Problem.about(`pix.${field}`, t(field === 'allowed_keys' ? 'notKey' : 'notHost', { entry }))
}

export function Pix({ channel }: { channel: Schemas['Channel'] }) {
  const t = useText()
  const common = useCommonText()
  const { merchant_name = '', key = '', key_type = '', allowed_keys = [], allowed_hosts = [] } = channel.pix
  const form = useForm({
    initialValues: { pix: { merchant_name, key, key_type: key_type.toUpperCase(), allowed_keys, allowed_hosts } },
  })
  const save = useAction(
    ({ pix }: { pix: Settings }) =>
      request('patch', '/channels/{id}', {
        path: { id: channel.id },
        body: { pix: { ...pix, key_type: pix.key && pix.key_type } },
      }).catch((error) => Promise.reject(reword(error, pix))),
    { form, refresh: ['/channels'], done: common('saved'), onSuccess: (_, saved) => form.resetDirty(saved) },
  )
  useUnsavedGuard(form.isDirty)
  const types = {
    '': t('detect'),
    CPF: 'CPF',
    CNPJ: 'CNPJ',
    EMAIL: common('email'),
    PHONE: t('phone'),
    EVP: t('random'),
  }
  const submit = (
    <Button type="submit" loading={save.isPending}>
      {common('save')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('payee')} description={t('payeeLead')}>
        <TextInput label={t('merchant')} {...form.getInputProps('pix.merchant_name')} />
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <TextInput label={t('key')} {...form.getInputProps('pix.key')} />
          <Select
            label={t('keyType')}
            data={Object.entries(types).map(([value, label]) => ({ value, label }))}
            {...form.getInputProps('pix.key_type')}
          />
        </SimpleGrid>
      </Section>
      <Section title={t('guard')} description={t('guardLead')} footer={submit}>
        <TagsInput
          label={t('allowedKeys')}
          description={t('allowedKeysHint')}
          {...form.getInputProps('pix.allowed_keys')}
        />
        <TagsInput
          label={t('allowedHosts')}
          description={t('allowedHostsHint')}
          {...form.getInputProps('pix.allowed_hosts')}
        />
      </Section>
    </Form>
  )
}
