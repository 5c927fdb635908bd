import { Alert, Group, Progress, Stack, Text } from '@mantine/core'
import { useForm } from '@mantine/form'
import { request, useAction, useGet } from '@/api'
import { SaveButton } from '@/features/settings/parts'
import { useText as useNames } from '@/features/settings/text'
import { useFormat } from '@/i18n/format'
import { AnchorLink, Form, Loaded, Page, PageHeader, Section, StatusBadge, useCommonText, useUnsavedGuard } from '@/ui'
import { BudgetFields, checkCurrency, paces, type Standing, toBudget, toValues, useBytes } from './fields'
import { useText } from './text'

const pricesPage: string = '/settings/prices'
/** The share of a limit at which the API raises its first alert. */
const nearShare = 0.8

export function LimitsPage() {
  const t = useText()
  const names = useNames()
  return (
    <Page width="narrow">
      <PageHeader title={names('limits')} description={t('lead')} />
      <Loaded query={useGet('/limits', { refetchInterval: 15_000 })}>
        {(standing) => (
          <>
            <Models standing={standing} />
            <OwnBudget standing={standing} />
            <Storage standing={standing} />
            <Pace standing={standing} />
          </>
        )}
      </Loaded>
    </Page>
  )
}

type Props = { standing: Standing }
type GaugeProps = { label: string; used: number; bounds: (number | undefined)[]; show(value: number): string }

/** Use against the lowest of the bounds that are set. */
function Gauge({ label, used, bounds, show }: GaugeProps) {
  const t = useText()
  const most = Math.min(...bounds.map((bound) => bound || Infinity))
  const share = used / most
  const [color, badge] =
    share >= 1
      ? ['red', <StatusBadge tone="bad">{t('reached')}</StatusBadge>]
      : share >= nearShare
        ? ['yellow', <StatusBadge tone="warning">{t('near')}</StatusBadge>]
        : ['brand']
  return (
    <Stack gap={6}>
      <Group gap="xs">
        <Text fw={600}>{label}</Text>
        {badge}
        <Text ml="auto">
          {most < Infinity ? t('of', { used: show(used), most: show(most) }) : t('unlimited', { used: show(used) })}
        </Text>
      </Group>
      {most < Infinity && <Progress value={Math.min(100, 100 * share)} color={color} aria-label={label} />}
    </Stack>
  )
}

function Models({ standing: { limits, own_budget, halt, use } }: Props) {
  const t = useText()
  const format = useFormat()
  const budgets = [limits.budget, own_budget]
  const currencies = new Set([...budgets.flatMap(({ currency }) => currency ?? []), ...Object.keys(use.cost)])
  // The month ends at the business's midnight, and its noon is the same day for a reader elsewhere.
  const date = format.date(Date.parse(`${use.month_ends_at.slice(0, 10)}T12:00`))
  return (
    <Section title={t('models')} description={t('modelsLead', { date })}>
      <Stack>
        {halt === 'budget' && <Alert color="red">{t('spent')}</Alert>}
        <Gauge
          label={t('tokens')}
          used={use.tokens}
          bounds={budgets.map(({ tokens }) => tokens)}
          show={format.number}
        />
        {[...currencies].map((currency) => (
          <Gauge
            key={currency}
            label={currencies.size > 1 ? t('costIn', { currency }) : t('cost')}
            used={use.cost[currency] ?? 0}
            bounds={budgets.map((budget) => (budget.currency === currency ? budget.cost : undefined))}
            show={(amount) => format.money(amount, currency)}
          />
        ))}
        {use.unpriced_models.length > 0 && (
          <Text c="dimmed">
            {t('unpriced', { models: use.unpriced_models.join(', ') })}{' '}
            <AnchorLink to={pricesPage} underline="always">
              {t('setPrices')}
            </AnchorLink>
          </Text>
        )}
      </Stack>
    </Section>
  )
}

function OwnBudget({ standing }: Props) {
  const t = useText()
  const common = useCommonText()
  const form = useForm({ initialValues: toValues(standing.own_budget), validate: { currency: checkCurrency } })
  const save = useAction((values: typeof form.values) => request('put', '/limits/budget', { body: toBudget(values) }), {
    form,
    refresh: ['/limits', '/alerts'],
    done: common('saved'),
    onSuccess: (_, saved) => form.resetDirty(saved),
  })
  useUnsavedGuard(form.isDirty)
  return (
    <Form form={form} onSubmit={save.mutate}>
      <Section title={t('own')} description={t('ownLead')} footer={<SaveButton action={save} />}>
        <BudgetFields field={form.getInputProps} />
      </Section>
    </Form>
  )
}

function Storage({ standing: { limits, use } }: Props) {
  const t = useText()
  const bytes = useBytes()
  return (
    <Section title={t('storage')} description={t('storageLead')}>
      <Stack gap="xs">
        <Gauge
          label={t('stored')}
          used={use.file_bytes + use.knowledge_bytes}
          bounds={[limits.storage_mb * 1e6]}
          show={bytes}
        />
        <Text c="dimmed">
          {t('storedParts', { files: bytes(use.file_bytes), knowledge: bytes(use.knowledge_bytes) })}
        </Text>
      </Stack>
    </Section>
  )
}

function Pace({ standing: { limits, use } }: Props) {
  const t = useText()
  const format = useFormat()
  return (
    <Section title={t('pace')}>
      <Stack gap="sm">
        {paces.map((name) => {
          const most = format.number(limits[name])
          return (
            <Group key={name} justify="space-between" align="flex-start" wrap="nowrap">
              <div>
                <Text fw={600}>{t(name)}</Text>
                <Text c="dimmed">{t(`${name}_past`)}</Text>
              </div>
              <Text flex="none">
                {name === 'concurrent_turns' ? t('of', { used: format.number(use.turns), most }) : most}
              </Text>
            </Group>
          )
        })}
      </Stack>
    </Section>
  )
}
