import { Alert, Button, NumberInput, SimpleGrid, Text } from '@mantine/core'
import { useForm } from '@mantine/form'
import { request, type Schemas, useAction, useGet } from '@/api'
import { useLanguage } from '@/i18n'
import { ButtonLink, confirm, Form, Loaded, Page, PageHeader, SecretOnce, Section, useCommonText } from '@/ui'
import { type Business, hasHours, useBusiness } from './business'
import { Services } from './Services'
import { StaffList } from './StaffList'
import { useText } from './text'
import { describeHours } from './time'

export function SetupPage() {
  const t = useText()
  const business = useBusiness()
  const settings = useGet('/agenda/settings')
  return (
    <Page width="narrow">
      <PageHeader title={t('setup')} description={t('setupLead')} back={{ to: '/agenda', label: t('title') }} />
      <Loaded query={business}>
        {(data) => (
          <>
            <OpeningHours business={data} />
            <Services services={data.services} />
            <StaffList business={data} />
          </>
        )}
      </Loaded>
      <Loaded query={settings}>
        {(data) => (
          <>
            <Rules settings={data} />
            <Feed exists={data.has_feed} />
          </>
        )}
      </Loaded>
    </Page>
  )
}

function OpeningHours({ business }: { business: Business }) {
  const t = useText()
  const lines = describeHours(business.hours, useLanguage())
  const link = (
    <ButtonLink to="/settings/hours" variant={hasHours(business) ? 'default' : 'filled'}>
      {t('setHours')}
    </ButtonLink>
  )
  return (
    <Section title={t('hours')} description={t('hoursLead')} actions={link}>
      {hasHours(business) ? (
        lines.length > 0 && <Text style={{ whiteSpace: 'pre-line' }}>{lines.join('\n')}</Text>
      ) : (
        <Alert color="yellow">{t('noHours')}</Alert>
      )}
    </Section>
  )
}

const limits = { step_minutes: [5, 480], notice_minutes: [0, 43200], horizon_days: [1, 365] } as const

function Rules({ settings: { has_feed: _, ...initialValues } }: { settings: Schemas['AgendaSettings'] }) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues })
  const save = useAction((body: typeof initialValues) => request('patch', '/agenda/settings', { body }), {
    form,
    refresh: ['/agenda/settings'],
    done: common('saved'),
  })
  const button = (
    <Button type="submit" variant="default" loading={save.isPending}>
      {common('save')}
    </Button>
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('rules')} description={t('rulesLead')} footer={button}>
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          {Object.entries(limits).map(([name, [min, max]]) => (
            <NumberInput
              key={name}
              label={t(name as keyof typeof limits)}
              min={min}
              max={max}
              allowDecimal={false}
              hideControls
              {...form.getInputProps(name)}
            />
          ))}
        </SimpleGrid>
      </Section>
    </Form>
  )
}

function Feed({ exists }: { exists: boolean }) {
  const t = useText()
  const reset = useAction(() => request('post', '/agenda/feed'), { refresh: ['/agenda/settings'] })
  const stop = useAction(() => request('delete', '/agenda/feed'), { refresh: ['/agenda/settings'] })
  const sure = (action: string) => confirm({ title: `${action}?`, body: t('oldFeedStops'), action, danger: true })
  const actions = (
    <>
      {exists && (
        <Button
          variant="subtle"
          color="red"
          loading={stop.isPending}
          onClick={async () => (await sure(t('stopFeed'))) && stop.mutate()}
        >
          {t('stopFeed')}
        </Button>
      )}
      <Button
        variant="default"
        loading={reset.isPending}
        onClick={async () => (!exists || (await sure(t('resetFeed')))) && reset.mutate()}
      >
        {t(exists ? 'resetFeed' : 'createFeed')}
      </Button>
    </>
  )
  return (
    <Section title={t('feed')} description={t('feedLead')} footer={actions}>
      {exists && reset.data && (
        <SecretOnce label={t('feedAddress')} value={reset.data.url}>
          {t('feedSecret')}
        </SecretOnce>
      )}
    </Section>
  )
}
