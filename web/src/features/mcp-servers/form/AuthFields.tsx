import { PasswordInput, SimpleGrid, TextInput } from '@mantine/core'
import { Choices, CopyField, Fold } from '@/ui'
import { useText } from './text'
import type { ServerFields } from './values'

const types = ['bearer', 'api_key', 'oauth', 'none'] as const

/** `stored` says that the server already has secrets, which an empty field keeps. */
export function AuthFields({ form, stored }: { form: ServerFields; stored: boolean }) {
  const t = useText()
  const { type, grant } = form.values.auth
  const secret = (label: string, field: string) => (
    <PasswordInput label={label} description={stored && t('kept')} autoComplete="off" {...form.getInputProps(field)} />
  )
  const client = (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <TextInput label={t('clientId')} autoComplete="off" {...form.getInputProps('auth.client_id')} />
        {secret(t('clientSecret'), 'auth.client_secret')}
      </SimpleGrid>
      <TextInput label={t('scopes')} description={t('scopesHint')} {...form.getInputProps('auth.scopes')} />
    </>
  )
  return (
    <>
      <Choices
        label={t('auth')}
        cols={{ base: 2, sm: 4 }}
        options={types.map((value) => ({ value, label: t(value) }))}
        {...form.getInputProps('auth.type')}
      />
      {type === 'bearer' && secret(t('token'), 'auth.token')}
      {type === 'api_key' && (
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          {secret(t('key'), 'auth.token')}
          <TextInput label={t('keyHeader')} placeholder="X-API-Key" {...form.getInputProps('auth.header')} />
        </SimpleGrid>
      )}
      {type === 'oauth' && (
        <>
          <Choices
            label={t('grant')}
            options={[
              { value: 'authorization_code', label: t('person'), description: t('personLead') },
              { value: 'client_credentials', label: t('machine'), description: t('machineLead') },
            ]}
            {...form.getInputProps('auth.grant')}
          />
          {grant === 'client_credentials' ? (
            client
          ) : (
            <Fold label={t('ownClient')} open={!!form.getInitialValues().auth.client_id}>
              {client}
              <CopyField label={t('redirect')} description={t('redirectHint')} value={`${origin}/oauth/callback`} />
            </Fold>
          )}
        </>
      )}
    </>
  )
}
