import { Button, Group, SimpleGrid } from '@mantine/core'
import { IconShoppingBag } from '@tabler/icons-react'
import { useState } from 'react'
import {
  EmptyState,
  JsonTree,
  KeyValueEditor,
  Money,
  Page,
  PagedTable,
  PageHeader,
  RelativeTime,
  SecretOnce,
  Section,
  StatusBadge,
  toast,
  useCommonText,
} from '@/ui'
import { ElementView, Ticks, Wall } from '@/whatsapp'
import { samples } from './samples'
import { useText } from './text'

const tones = ['good', 'warning', 'bad', 'info', 'accent', 'neutral'] as const
const columns = [samples.slice(0, 4), samples.slice(4, 8), samples.slice(8)]
const opened = new Date(Date.now() - 300_000).toISOString()

/** Every shared piece on one page, to look at and to run axe on. */
export function GalleryPage() {
  const t = useText()
  return (
    <Page width="wide">
      <PageHeader title={t('title')} description={t('lead')} />
      <Section title={t('elements')} flush>
        <SimpleGrid cols={{ base: 1, md: 3 }} spacing={0}>
          {columns.map((elements, column) => (
            <Wall key={column}>
              {elements.map((element, row) => (
                <ElementView
                  key={row}
                  element={element}
                  side={row % 2 ? 'end' : 'start'}
                  meta={<>09:41 {row % 2 === 1 && <Ticks state="read" />}</>}
                  onTap={({ title, id }) => toast.done(title, id)}
                />
              ))}
            </Wall>
          ))}
        </SimpleGrid>
      </Section>
      <Pieces />
    </Page>
  )
}

function Pieces() {
  const t = useText()
  const common = useCommonText()
  const [pairs, setPairs] = useState([{ key: 'X-Loja', value: 'centro' }])
  const empty = (
    <EmptyState icon={IconShoppingBag} title={t('empty')} steps={[t('step')]} action={<Button>{common('add')}</Button>}>
      {t('emptyBody')}
    </EmptyState>
  )
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="lg">
      <Section title={t('pieces')}>
        <Group gap="xs">
          {(['filled', 'default', 'light', 'subtle'] as const).map((variant) => (
            <Button key={variant} variant={variant}>
              {variant}
            </Button>
          ))}
          <Button color="red">{common('delete')}</Button>
        </Group>
        <KeyValueEditor label={t('headers')} value={pairs} onChange={setPairs} />
        <SecretOnce label={t('key')} value="prosa_exemplo_8f3k2m" />
        <JsonTree value={samples[9]} />
      </Section>
      <Section title={t('empty')} flush>
        <PagedTable
          label={t('pieces')}
          query={{ data: tones, items: [...tones], error: null, refetch() {} }}
          rowKey={(tone) => tone}
          empty={empty}
          columns={[
            { title: common('name'), cell: (tone) => <StatusBadge tone={tone}>{tone}</StatusBadge> },
            { title: 'RelativeTime', secondary: true, cell: () => <RelativeTime at={opened} /> },
            { title: common('value'), align: 'right', cell: (tone) => <Money amount={tone.length * 21.5} /> },
          ]}
        />
        {empty}
      </Section>
    </SimpleGrid>
  )
}
