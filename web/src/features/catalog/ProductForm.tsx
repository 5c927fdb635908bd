import { Button, Group, NumberInput, SimpleGrid, Switch, Textarea, TextInput } from '@mantine/core'
import { isNotEmpty, useForm } from '@mantine/form'
import { request, type Schemas, useAction } from '@/api'
import { useLanguage } from '@/i18n'
import { confirm, Form, numberOrNull, PriceInput, useCommonText } from '@/ui'
import { useText } from './text'

const blank = {
  code: '',
  name: '',
  description: '',
  category: '',
  image_url: '',
  link: '',
  available: true,
  price: '',
}

export function ProductForm({ product, onDone }: { product?: Schemas['CatalogProduct']; onDone(): void }) {
  const t = useText()
  const common = useCommonText()
  const decimal = useLanguage() === 'en' ? '.' : ','
  const { id = '', ...initialValues } = { ...blank, ...product, stock: product?.stock ?? '' }
  const form = useForm({ initialValues, validate: { name: isNotEmpty(common('required')) } })
  const save = useAction(
    ({ price, stock, ...rest }: typeof initialValues) => {
      const body = { ...rest, price: numberOrNull(price), stock: numberOrNull(stock) }
      return id ? request('patch', '/products/{id}', { path: { id }, body }) : request('post', '/products', { body })
    },
    { form, refresh: ['/products'], done: common('saved'), onSuccess: onDone },
  )
  const remove = useAction(() => request('delete', '/products/{id}', { path: { id } }), {
    refresh: ['/products'],
    done: t('deleted'),
    onSuccess: onDone,
  })
  const askToRemove = async () => {
    const title = t('deleteTitle', { name: initialValues.name })
    if (await confirm({ title, body: t('deleteBody'), action: common('delete'), danger: true })) remove.mutate()
  }
  return (
    <Form form={form} onSubmit={save.mutate}>
      <TextInput label={t('name')} data-autofocus {...form.getInputProps('name')} />
      <SimpleGrid cols={2}>
        <TextInput label={t('code')} {...form.getInputProps('code')} />
        <TextInput label={t('category')} {...form.getInputProps('category')} />
        <PriceInput label={t('price')} placeholder={t('onRequest')} {...form.getInputProps('price')} />
        <NumberInput
          label={t('stock')}
          placeholder={t('notCounted')}
          decimalSeparator={decimal}
          hideControls
          {...form.getInputProps('stock')}
        />
      </SimpleGrid>
      <Textarea label={t('description')} autosize minRows={2} maxRows={8} {...form.getInputProps('description')} />
      <TextInput
        label={t('image_url')}
        description={t('imageHint')}
        placeholder="https://"
        {...form.getInputProps('image_url')}
      />
      <TextInput label={t('link')} placeholder="https://" {...form.getInputProps('link')} />
      <Switch label={t('available')} {...form.getInputProps('available', { type: 'checkbox' })} />
      <Group justify="flex-end" gap="xs">
        {id && (
          <Button variant="subtle" color="red" mr="auto" loading={remove.isPending} onClick={askToRemove}>
            {common('delete')}
          </Button>
        )}
        <Button type="submit" loading={save.isPending}>
          {common('save')}
        </Button>
      </Group>
    </Form>
  )
}
