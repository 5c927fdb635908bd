import { Alert, PasswordInput, Select, SimpleGrid, Stack, TextInput } from '@mantine/core'
import { type Schemas, useAll } from '@/api'
import { useText as useServerText } from '@/features/mcp-servers/form/text'
import { Choices, Fold, KeyValueEditor, Named, Section } from '@/ui'
import { fresh, type InstallForm } from './form'
import { useText } from './text'

type Props = { wanted: Schemas['PackServerReview']; form: InstallForm; index: number }

/** One of a pack's servers: an existing one, or a new one's address, credentials and owner. */
export function ServerFields({ wanted, form, index }: Props) {
  const t = useText()
  const words = useServerText()
  const servers = useAll('/mcp-servers').data ?? []
  const value = form.values.servers[index]
  if (!value) return null
  const field = (name: string) => form.getInputProps(`servers.${index}.${name}`)
  const existing = servers.find(({ id }) => id === value.server_id)
  const owner = existing && (existing.third_party ? 'third' : 'own')
  const whence = wanted.host ? t('host', { host: wanted.host }) : t('noHost')
  return (
    <Section
      title={t('server', { name: wanted.name })}
      description={`${whence} ${t(wanted.wants_own ? 'wantsOwn' : 'wantsThird')}`}
    >
      <Stack>
        <Select
          label={t('which')}
          description={wanted.auth === 'oauth' && t('oauthFirst')}
          data={[{ value: fresh, label: t('fresh') }, ...servers.map(({ id, name }) => ({ value: id, label: name }))]}
          {...field('server_id')}
        />
        {owner && <Named name={`${words(owner)} · ${existing.stdio ?? existing.url}`}>{words(`${owner}Lead`)}</Named>}
        {value.server_id === fresh && (
          <>
            <TextInput
              type="url"
              label={words('url')}
              description={words('urlHint')}
              placeholder={`https://${wanted.host ?? '…'}/mcp`}
              {...field('url')}
            />
            <SimpleGrid cols={{ base: 1, sm: value.auth.type === 'api_key' ? 3 : 2 }}>
              <Select
                label={words('auth')}
                data={(['bearer', 'api_key', 'none'] as const).map((type) => ({ value: type, label: words(type) }))}
                {...field('auth.type')}
              />
              {value.auth.type === 'api_key' && (
                <TextInput label={words('keyHeader')} placeholder="X-API-Key" {...field('auth.header')} />
              )}
              {value.auth.type !== 'none' && (
                <PasswordInput
                  label={words(value.auth.type === 'bearer' ? 'token' : 'key')}
                  autoComplete="new-password"
                  {...field('auth.token')}
                />
              )}
            </SimpleGrid>
            <Fold label={words('headers')} open={value.headers.length > 0}>
              <KeyValueEditor label={words('headers')} addLabel={words('addHeader')} secret {...field('headers')} />
            </Fold>
            <Choices
              label={words('owner')}
              options={(['own', 'third'] as const).map((whose) => ({
                value: whose,
                label: words(whose),
                description: words(`${whose}Lead`),
              }))}
              {...field('owner')}
            />
          </>
        )}
        {wanted.wants_own && (owner ?? value.owner) === 'third' && <Alert color="yellow">{t('lessThanMeant')}</Alert>}
      </Stack>
    </Section>
  )
}
