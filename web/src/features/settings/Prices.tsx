import { Alert, Autocomplete, Button, Group, NumberInput, Text } from '@mantine/core'
import { isNotEmpty, matches, useForm } from '@mantine/form'
import { IconPlus } from '@tabler/icons-react'
import { useSearch } from '@tanstack/react-router'
import { request, type Schemas, useAction, useAll, useGet } from '@/api'
import { defineText, useLanguage } from '@/i18n'
import { Form, Loaded, Page, PageHeader, Section, useCommonText, useUnsavedGuard } from '@/ui'
import { AddButton, FieldRow, SaveButton } from './parts'
import { useText as useNames } from './text'

const useText = defineText({
  lead: [
    'O que você paga aos provedores e à Meta. Os relatórios usam estes valores, inclusive para dias passados.',
    'What you pay providers and Meta. Reports use these figures, for past days too.',
  ],
  missing: ['Em uso e ainda sem preço', 'In use, with no price yet'],
  models: ['Modelos', 'Models'],
  modelsLead: [
    'Por milhão de tokens, como na tabela do seu provedor.',
    "Per million tokens, as on your provider's price list.",
  ],
  model: ['Modelo', 'Model'],
  currency: ['Moeda', 'Currency'],
  badCurrency: ['Como USD ou BRL', 'Such as USD or BRL'],
  input: ['Entrada', 'Input'],
  cached: ['Entrada em cache', 'Cached input'],
  needsCached: ['Este modelo usou cache', 'This model used its cache'],
  output: ['Saída', 'Output'],
  addModel: ['Adicionar modelo', 'Add a model'],
  meta: ['Mensagens da Meta', "Meta's messages"],
  metaLead: [
    'Por mensagem entregue que a Meta marca como cobrada.',
    'Per delivered message that Meta marks as billable.',
  ],
  category: ['Categoria', 'Category'],
  price: ['Preço', 'Price'],
  addCategory: ['Adicionar categoria', 'Add a category'],
})

const categories = ['service', 'utility', 'marketing', 'authentication']

/** A NumberInput gives text while it is empty, or ends in a zero or a separator. */
type Amount = number | string

export function Prices() {
  const t = useText()
  const names = useNames()
  return (
    <Page>
      <PageHeader title={names('prices')} description={t('lead')} />
      <Loaded query={useGet('/prices')}>{(prices) => <PricesForm prices={prices} />}</Loaded>
    </Page>
  )
}

function PricesForm({ prices }: { prices: Schemas['ReportPrices'] }) {
  const t = useText()
  const common = useCommonText()
  const language = useLanguage()
  const period = useSearch({ strict: false, select: ({ from, to }) => ({ from, to }) })
  const unpriced = useGet('/reports', { query: period }).data?.total.missing_prices ?? []
  const used = [...new Set(useAll('/agents').data?.map((agent) => agent.model))]
  const required = isNotEmpty(common('required'))
  const currency = matches(/^[A-Z]{3}$/, t('badCurrency'))
  const form = useForm({
    initialValues: {
      models: (prices.models ?? []) as {
        model: string
        currency: string
        input: Amount
        cached?: Amount
        output: Amount
      }[],
      meta: (prices.meta ?? []) as { category: string; currency: string; price: Amount }[],
    },
    validate: {
      models: { model: required, currency, input: required, output: required },
      meta: { category: required, currency, price: required },
    },
  })
  const save = useAction(
    ({ models, meta }: typeof form.values) =>
      request('put', '/prices', {
        body: {
          models: models.map(({ cached = '', ...row }) => ({
            ...row,
            input: +row.input,
            output: +row.output,
            cached: cached === '' ? undefined : +cached,
          })),
          meta: meta.map((row) => ({ ...row, price: +row.price })),
        },
      }),
    { form, refresh: ['/prices', '/reports'], done: common('saved'), onSuccess: (_, saved) => form.resetDirty(saved) },
  )
  useUnsavedGuard(form.isDirty)

  const { models, meta } = form.values
  const addModel = (model = '') => form.insertListItem('models', { model, currency: 'USD', input: '', output: '' })
  const addCategory = (category = '') => form.insertListItem('meta', { category, currency: 'BRL', price: '' })
  const missing = (kind: string, have: string[]) =>
    unpriced
      .flatMap((entry) => (entry.startsWith(kind) && !entry.endsWith(' (cached)') ? [entry.slice(kind.length)] : []))
      .filter((name) => !have.includes(name))
  const offers = [
    ...missing(
      'model: ',
      models.map((row) => row.model),
    ).map((name) => ({ label: name, add: () => addModel(name) })),
    ...missing(
      'meta: ',
      meta.map((row) => row.category),
    ).map((name) => ({ label: `Meta: ${name}`, add: () => addCategory(name) })),
  ]
  const amount = (path: string, label: string, description?: string) => (
    <NumberInput
      label={label}
      description={description}
      hideControls
      allowNegative={false}
      decimalSeparator={language === 'en' ? '.' : ','}
      allowedDecimalSeparators={['.', ',']}
      {...form.getInputProps(path)}
      value={form.getInputProps(path).value ?? ''}
    />
  )
  const currencyInput = (path: string) => (
    <Autocomplete
      label={t('currency')}
      data={['BRL', 'USD', 'EUR']}
      filter={({ options }) => options}
      maxLength={3}
      {...form.getInputProps(path)}
    />
  )
  return (
    <Form form={form} onSubmit={save.mutate}>
      {offers.length > 0 && (
        <Alert color="yellow" role="status">
          <Group gap="xs">
            <Text fw={600}>{t('missing')}</Text>
            {offers.map(({ label, add }) => (
              <Button key={label} variant="default" size="xs" leftSection={<IconPlus size={14} />} onClick={add}>
                {label}
              </Button>
            ))}
          </Group>
        </Alert>
      )}
      <Section title={t('models')} description={t('modelsLead')}>
        {models.map(({ model }, index) => (
          <FieldRow key={index} index={index} onRemove={() => form.removeListItem('models', index)}>
            <Autocomplete
              label={t('model')}
              data={used}
              flex="1 1 14rem"
              {...form.getInputProps(`models.${index}.model`)}
            />
            {currencyInput(`models.${index}.currency`)}
            {amount(`models.${index}.input`, t('input'))}
            {amount(
              `models.${index}.cached`,
              t('cached'),
              unpriced.includes(`model: ${model} (cached)`) ? t('needsCached') : undefined,
            )}
            {amount(`models.${index}.output`, t('output'))}
          </FieldRow>
        ))}
        <AddButton onClick={() => addModel()}>{t('addModel')}</AddButton>
      </Section>
      <Section title={t('meta')} description={t('metaLead')}>
        {meta.map((_, index) => (
          <FieldRow key={index} index={index} onRemove={() => form.removeListItem('meta', index)}>
            <Autocomplete
              label={t('category')}
              data={categories}
              flex="1 1 14rem"
              {...form.getInputProps(`meta.${index}.category`)}
            />
            {currencyInput(`meta.${index}.currency`)}
            {amount(`meta.${index}.price`, t('price'))}
          </FieldRow>
        ))}
        <AddButton onClick={() => addCategory()}>{t('addCategory')}</AddButton>
      </Section>
      <Group justify="flex-end">
        <SaveButton action={save} />
      </Group>
    </Form>
  )
}
