import { Button, Code, Group, Text, TextInput } from '@mantine/core'
import { IconHelpCircle, IconShieldCheck } from '@tabler/icons-react'
import { useState } from 'react'
import { request, type Schemas, useAction, useGet } from '@/api'
import { useFormat } from '@/i18n/format'
import { confirm, JsonTree, useNow } from '@/ui'
import type { Conversation } from '../types'
import classes from './composer.module.css'
import { useText } from './text'

type Props = { conversation: Conversation; onTrace(turnId: string): void }
type Decision = Schemas['ApprovalDecision']

export function Approvals(props: Props) {
  const { data } = useGet('/approvals', { query: { conversation_id: props.conversation.id }, staleTime: 0 })
  const undone = ({ state }: Schemas['Approval']) =>
    state === 'pending' || (state === 'approved' && props.conversation.status !== 'bot')
  return data?.items.filter(undone).map((approval) => <Card key={approval.id} approval={approval} {...props} />)
}

function Arguments({ values }: { values: unknown }) {
  return (
    <dl className={classes.arguments}>
      {Object.entries(values ?? {}).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{typeof value === 'object' ? <JsonTree value={value} /> : `${value}`}</dd>
        </div>
      ))}
    </dl>
  )
}

function Card({ approval, conversation, onTrace }: Props & { approval: Schemas['Approval'] }) {
  const t = useText()
  const format = useFormat()
  const now = useNow()
  const { id, kind, approver, state, text, tool = '', options, expires_at, turn_id } = approval
  const [answer, setAnswer] = useState('')
  const hand_back = conversation.status !== 'bot'
  const decide = useAction((body: Decision) => request('post', '/approvals/{id}/decide', { path: { id }, body }), {
    refresh: ['/approvals'],
  })
  const button = (label: string, onClick: () => unknown, variant = 'default', disabled = false) => (
    <Button key={label} size="xs" variant={variant} disabled={disabled || decide.isPending} onClick={onClick}>
      {label}
    </Button>
  )
  const answerWith = (text: string) => decide.mutate({ decision: 'answer', answer: text })
  const allowAlways = async () =>
    (await confirm({
      title: `${t('alwaysAllow')}?`,
      body: t('alwaysAllowBody', { tool }),
      action: t('alwaysAllow'),
    })) && decide.mutate({ decision: 'always_allow', hand_back })

  const question = kind === 'question'
  const title = t(state === 'approved' ? 'approved' : approver === 'customer' ? 'forCustomer' : kind)
  const hint = t(question ? 'answerHint' : 'denyHint')
  return (
    <section className={classes.card} data-tone="blue" aria-label={title}>
      <div className={classes.cardHead}>
        {question ? <IconHelpCircle size={16} /> : <IconShieldCheck size={16} />}
        <b>{title}</b>
        <small>{t('expires', { when: format.relative(expires_at, now) })}</small>
        <Button variant="subtle" color="gray" size="compact-xs" onClick={() => onTrace(turn_id)}>
          {t('why')}
        </Button>
      </div>
      <Text className={classes.words}>
        {tool && <Code mr={6}>{tool}</Code>}
        {text}
      </Text>
      {!question && <Arguments values={approval.arguments} />}
      {options && <Group gap={6}>{options.map((option) => button(option, () => answerWith(option)))}</Group>}
      <Group gap={6}>
        {!question && approver === 'attendant' && state === 'pending' && (
          <>
            {button(
              t(hand_back ? 'allowAndHandBack' : 'allow'),
              () => decide.mutate({ decision: 'allow', hand_back }),
              'light',
            )}
            {button(t('alwaysAllow'), allowAlways)}
          </>
        )}
        <TextInput
          size="xs"
          flex="1 1 9rem"
          aria-label={hint}
          placeholder={hint}
          value={answer}
          onChange={(event) => setAnswer(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && question && answer.trim() && answerWith(answer)}
        />
        {question && button(t('answer'), () => answerWith(answer), 'light', !answer.trim())}
        {button(t(question ? 'decline' : 'deny'), () =>
          decide.mutate({ decision: 'deny', answer: answer.trim() || undefined }),
        )}
      </Group>
    </section>
  )
}
