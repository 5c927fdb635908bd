import { Button, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { IconDownload } from '@tabler/icons-react'
import { useState } from 'react'
import { apiUrl, request, useAction, useGet } from '@/api'
import { useSession } from '@/shell/session'
import { ButtonLink, FormDialog, Loaded, Page, PageHeader, Section } from '@/ui'
import { Retention } from './Retention'
import { useText } from './text'

export function PrivacyPage() {
  const t = useText()
  const { can } = useSession()
  return (
    <Page width="narrow">
      <PageHeader title={t('title')} description={t('lead')} />
      <Loaded query={useGet('/retention')}>{(saved) => <Retention saved={saved} />}</Loaded>
      <Section
        title={t('requests')}
        description={t('requestsLead')}
        actions={
          <ButtonLink to="/contacts" variant="default">
            {t('openContacts')}
          </ButtonLink>
        }
      />
      {can('owner') ? <OwnersPart /> : <Text c="dimmed">{t('ownersOnly')}</Text>}
    </Page>
  )
}

function OwnersPart() {
  const t = useText()
  const [closing, setClosing] = useState(false)
  return (
    <>
      <Section
        title={t('export')}
        description={t('exportLead')}
        actions={
          <Button
            component="a"
            href={apiUrl('/tenant/export')}
            download
            variant="default"
            leftSection={<IconDownload size={16} />}
          >
            {t('download')}
          </Button>
        }
      />
      <Section
        title={t('close')}
        description={t('closeLead')}
        actions={
          <Button variant="default" c="var(--mantine-color-error)" onClick={() => setClosing(true)}>
            {t('close')}
          </Button>
        }
      />
      {closing && <CloseDialog onClose={() => setClosing(false)} />}
    </>
  )
}

function CloseDialog({ onClose }: { onClose(): void }) {
  const t = useText()
  const name = useSession().tenant?.tenant_name ?? ''
  const form = useForm({
    initialValues: { name: '' },
    validate: { name: (typed) => (typed.trim() === name.trim() ? null : t('wrongName')) },
  })
  const close = useAction((body: typeof form.values) => request('post', '/tenant/close', { body }), {
    form,
    onSuccess: () => location.assign('/'),
  })
  return (
    <FormDialog
      title={t('closeTitle', { name })}
      form={form}
      action={close}
      submit={t('closeAction')}
      danger
      onClose={onClose}
    >
      <Text c="dimmed">{t('closeBody')}</Text>
      <TextInput label={t('typeName')} autoComplete="off" {...form.getInputProps('name')} />
    </FormDialog>
  )
}
