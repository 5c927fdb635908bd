import { useAll, useGet } from '@/api'
import { Loaded, Page, PageHeader } from '@/ui'
import { Images } from './Images'
import { useText } from './text'
import { WebSearch } from './WebSearch'

export function WebAndImagesPage() {
  const t = useText()
  const search = useGet('/web-search')
  const images = useGet('/image-settings')
  const providers = useAll('/model-providers')
  return (
    <Page width="narrow">
      <PageHeader title={t('title')} description={t('lead')} />
      <Loaded query={search}>{({ engine }) => <WebSearch saved={engine} />}</Loaded>
      <Loaded query={providers}>
        {(all) => <Loaded query={images}>{(settings) => <Images saved={settings} providers={all} />}</Loaded>}
      </Loaded>
    </Page>
  )
}
