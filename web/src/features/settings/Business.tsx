import { Page, PageHeader } from '@/ui'
import { useText } from './text'

export function Business() {
  const t = useText()
  return (
    <Page width="narrow">
      <PageHeader title={t('business')} />
    </Page>
  )
}
