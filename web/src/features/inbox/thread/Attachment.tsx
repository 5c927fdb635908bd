import { Anchor } from '@mantine/core'
import { IconDownload, IconFileText } from '@tabler/icons-react'
import { useEffect, useState } from 'react'
import { apiUrl } from '@/api'
import { kindName } from '../words'
import { useText } from './text'
import classes from './thread.module.css'

const retries = 4

/** A message's file, from Prosa's own store. A new one may still be on its way from Meta, so a failure is retried. */
export function Attachment({ id, kind, filename }: { id: string; kind: string; filename?: string }) {
  const t = useText()
  const [{ attempt, failed }, setLoad] = useState({ attempt: 0, failed: false })
  useEffect(() => {
    if (!failed || attempt >= retries) return
    const timer = setTimeout(() => setLoad({ attempt: attempt + 1, failed: false }), 1000 * 2 ** attempt)
    return () => clearTimeout(timer)
  }, [attempt, failed])

  const src = apiUrl(`/messages/${id}/media`)
  const name = filename || kindName(kind)
  const source = { src, onError: () => setLoad({ attempt, failed: true }) }
  if (kind === 'document') {
    return (
      <a href={src} download className={classes.document}>
        <IconFileText size={24} />
        <b>{name}</b>
        <IconDownload size={18} role="img" title={t('download')} />
      </a>
    )
  }
  return (
    <div className={classes.attachment} data-kind={kind}>
      {failed ? (
        <small>
          {t(attempt < retries ? 'fetching' : 'unavailable')}{' '}
          <Anchor href={src} download inherit>
            {t('download')}
          </Anchor>
        </small>
      ) : kind === 'audio' ? (
        <audio {...source} controls preload="metadata" aria-label={name} />
      ) : kind === 'video' ? (
        <video {...source} controls preload="metadata" aria-label={name} />
      ) : (
        <a href={src} target="_blank" rel="noreferrer">
          <img {...source} alt={name} />
        </a>
      )}
    </div>
  )
}
