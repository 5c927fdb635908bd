import { NumberInput, SimpleGrid, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, useAction } from '@/api'
import { useFormat } from '@/i18n/format'
import { FormDialog, numberOrNull, PriceInput, useCommonText } from '@/ui'
import type { Service } from './business'
import { Roster } from './Roster'
import { useText } from './text'

export function Services({ services }: { services: Service[] }) {
  const t = useText()
  const format = useFormat()
  return (
    <Roster
      title={t('services')}
      description={t('servicesLead')}
      add={t('newService')}
      warning={t('deleteService')}
      items={services}
      about={({ minutes, price }) =>
        t('minutes', { count: minutes }) + (price === undefined ? '' : ` · ${format.money(price)}`)
      }
      remove={(id) => request('delete', '/agenda/services/{id}', { path: { id } })}
      dialog={(service, close) => <ServiceDialog service={service} onClose={close} />}
    />
  )
}

function ServiceDialog({ service, onClose }: { service?: Service; onClose(): void }) {
  const t = useText()
  const common = useCommonText()
  const { id, ...initialValues } = { name: '', minutes: 30, price: '', ...service }
  const required = isNotEmpty(common('required'))
  const form = useForm({ initialValues, validate: { name: required, minutes: required } })
  const save = useAction(
    (values: typeof initialValues) => {
      const body = { ...values, price: numberOrNull(values.price) }
      return id
        ? request('patch', '/agenda/services/{id}', { path: { id }, body })
        : request('post', '/agenda/services', { body })
    },
    { form, refresh: ['/agenda/services'], done: common('saved'), onSuccess: onClose },
  )
  return (
    <FormDialog
      title={service?.name ?? t('newService')}
      form={form}
      action={save}
      submit={common('save')}
      onClose={onClose}
    >
      <TextInput label={common('name')} data-autofocus {...form.getInputProps('name')} />
      <SimpleGrid cols={2}>
        <NumberInput
          label={t('length')}
          min={5}
          max={1440}
          step={5}
          allowDecimal={false}
          hideControls
          {...form.getInputProps('minutes')}
        />
        <PriceInput label={t('price')} {...form.getInputProps('price')} />
      </SimpleGrid>
    </FormDialog>
  )
}
