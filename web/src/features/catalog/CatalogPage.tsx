import { Anchor, Button, Modal, TextInput } from '@mantine/core'
import { useDebouncedValue } from '@mantine/hooks'
import { IconSearch, IconTableImport, IconTag } from '@tabler/icons-react'
import { useState } from 'react'
import { type Schemas, usePages } from '@/api'
import { ButtonLink, EmptyState, Page, PagedTable, PageHeader, StatusBadge } from '@/ui'
import { useProductColumns } from './cells'
import { ProductForm } from './ProductForm'
import { useText } from './text'

type Product = Schemas['CatalogProduct']

export function CatalogPage() {
  const t = useText()
  const [typed, setTyped] = useState('')
  const [q] = useDebouncedValue(typed.trim(), 250)
  const [editing, setEditing] = useState<{ product?: Product }>()
  const products = usePages('/products', { query: { q: q || undefined } })
  const edit = (product?: Product) => setEditing({ product })
  const close = () => setEditing(undefined)

  const columns = useProductColumns(
    (product: Product) => product,
    (product) => (
      <Anchor component="button" c="inherit" fw={600} ta="left" onClick={() => edit(product)}>
        {product.name}
      </Anchor>
    ),
  )
  columns.push({
    title: t('state'),
    secondary: true,
    width: 150,
    cell: ({ available, stock }) =>
      available && (stock ?? 1) > 0 ? (
        <StatusBadge tone="good">{t('available')}</StatusBadge>
      ) : (
        <StatusBadge tone="neutral">{t('unavailable')}</StatusBadge>
      ),
  })
  const empty = q ? (
    <EmptyState icon={IconSearch} title={t('noMatch')}>
      {t('noMatchBody')}
    </EmptyState>
  ) : (
    <EmptyState icon={IconTag} title={t('empty')} steps={[t('stepImport'), t('stepOn')]}>
      {t('emptyBody')}
    </EmptyState>
  )
  const actions = (
    <>
      <Button variant="default" onClick={() => edit()}>
        {t('newProduct')}
      </Button>
      <ButtonLink to="/catalog/import" leftSection={<IconTableImport size={16} />}>
        {t('import')}
      </ButtonLink>
    </>
  )
  return (
    <Page>
      <PageHeader title={t('title')} description={t('lead')} actions={actions} />
      <TextInput
        type="search"
        aria-label={t('search')}
        placeholder={t('search')}
        leftSection={<IconSearch size={16} />}
        maxLength={200}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <PagedTable
        label={t('title')}
        query={products}
        columns={columns}
        rowKey={({ id }) => id}
        empty={empty}
        onRowClick={(product) => edit(product)}
      />
      {editing && (
        <Modal opened onClose={close} size="lg" title={t(editing.product ? 'editProduct' : 'newProduct')}>
          <ProductForm product={editing.product} onDone={close} />
        </Modal>
      )}
    </Page>
  )
}
