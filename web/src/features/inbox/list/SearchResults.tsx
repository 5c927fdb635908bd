import { Button, Text } from '@mantine/core'
import { IconSearch } from '@tabler/icons-react'
import { Link } from '@tanstack/react-router'
import { type Reply, usePages } from '@/api'
import { ContactAvatar } from '@/features/contacts/ContactAvatar'
import { nameOf } from '@/features/contacts/names'
import { EmptyState, Loaded, RelativeTime, useCommonText } from '@/ui'
import type { View } from '../view'
import { ConversationRow } from './ConversationRow'
import classes from './list.module.css'
import { useText } from './text'

export function SearchResults({ q, within }: { q: string; within?: string }) {
  const t = useText()
  const common = useCommonText()
  const results = usePages('/inbox/search', { query: { q, conversation_id: within }, staleTime: 0 })
  const { conversations = [], indexing } = (results.data?.pages[0] ?? {}) as Partial<Reply<'get', '/inbox/search'>>
  const found = () => (
    <>
      {conversations.length > 0 && <h2 className={classes.group}>{t('conversations')}</h2>}
      {conversations.map((conversation) => (
        <ConversationRow key={conversation.id} conversation={conversation} />
      ))}
      {results.items.length > 0 && <h2 className={classes.group}>{t('messages')}</h2>}
      {results.items.map(({ message_id, conversation_id, seq, contact, snippet, sender, state, created_at }) => (
        <Link
          key={message_id}
          to="/inbox/$id"
          params={{ id: conversation_id }}
          search={(view: View) => ({ ...view, at: seq })}
          className={classes.row}
        >
          <ContactAvatar contact={contact} />
          <span className={classes.line}>
            <b>{nameOf(contact)}</b>
            <RelativeTime at={created_at} />
          </span>
          <span className={classes.snippet}>
            {state === 'note' ? `${t('note')}: ` : sender && `${sender}: `}
            {snippet.map(({ text, match }, index) => (match ? <mark key={index}>{text}</mark> : text))}
          </span>
        </Link>
      ))}
      {!conversations.length && !results.items.length && (
        <EmptyState icon={IconSearch} title={t('noResults')}>
          {t('noResultsBody')}
        </EmptyState>
      )}
      {results.hasNextPage && (
        <Button variant="subtle" fullWidth loading={results.isFetching} onClick={() => results.fetchNextPage()}>
          {common('more')}
        </Button>
      )}
      {indexing && (
        <Text size="xs" c="dimmed" ta="center" p="sm">
          {t('indexing')}
        </Text>
      )}
    </>
  )
  return (
    <div className={classes.scroller}>
      <Loaded query={results}>{found}</Loaded>
    </div>
  )
}
