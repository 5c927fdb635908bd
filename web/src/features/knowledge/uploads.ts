import { type Schemas, useAction } from '@/api'
import { untypedRequest } from '@/api/client'
import { refresh } from '@/api/hooks'
import { Problem } from '@/api/problem'
import { confirm, toast } from '@/ui'
import { useText } from './text'

export type Source = Schemas['KnowledgeSource']

export const fileTypes = '.pdf,.docx,.md,.markdown,.txt'
const maxBytes = 25 << 20

export const isBusy = ({ state }: Source) => state !== 'ready' && state !== 'failed'

/** Sends files one by one. One that is named as a source replaces it, or else old prices would answer beside the new. */
export function useUpload(sources: Source[]) {
  const t = useText()
  const send = async (file: File, replacing?: Source) => {
    const { name } = file
    if (file.size > maxBytes) throw new Problem(422, { detail: t('tooBig', { name }) })
    const old = replacing ?? sources.find((source) => source.name === name && !source.url)
    const question = { title: t('twinTitle', { name }), body: t('twinBody'), action: t('replace') }
    if (old && !replacing && !(await confirm(question))) return
    const input = { query: { filename: name }, body: file }
    if (old) await untypedRequest('put', '/knowledge/sources/{id}/file', { ...input, path: { id: old.id } })
    else await untypedRequest('post', '/knowledge/files', input)
    await refresh('/knowledge/sources')
  }
  return useAction(async ({ files, replacing }: { files: File[]; replacing?: Source }) => {
    for (const file of files) await send(file, replacing).catch(toast.failed)
  })
}
