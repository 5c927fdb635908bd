import { Switch, Text, Textarea } from '@mantine/core'
import type { Schemas } from '@/api'
import { Section } from '@/ui'
import { Amount } from './Amount'
import classes from './agents.module.css'
import { useAgentForm } from './form'
import { useText } from './text'

type Rule = Schemas['AgentFollowUp']

const suggested = { quiet: { after_minutes: 120, max_times: 1 }, unpaid_pix: { after_minutes: 30, max_times: 2 } }

export function FollowUps() {
  const t = useText()
  return (
    <>
      <FollowUp kind="quiet" />
      <FollowUp kind="unpaid_pix" />
      <Text size="xs" c="dimmed">
        {t('followUpRules')}
      </Text>
    </>
  )
}

function FollowUp({ kind }: { kind: keyof typeof suggested }) {
  const t = useText()
  const { values, saved, errors, set } = useAgentForm()
  const rule = values.follow_ups[kind]
  const put = (next?: Rule) => set({ follow_ups: { ...values.follow_ups, [kind]: next } })
  const error = (field: keyof Rule) => errors[`follow_ups.${kind}.${field}`]
  return (
    <Section title={t(kind)} description={t(`${kind}.lead`)}>
      <Switch
        label={t(`${kind}.on`)}
        checked={!!rule}
        onChange={() => put(rule ? undefined : (saved.follow_ups[kind] ?? suggested[kind]))}
      />
      {rule && (
        <>
          <div className={classes.pair}>
            <Amount
              label={t('after')}
              suffix=" min"
              min={1}
              max={1380}
              value={rule.after_minutes}
              onChange={(after_minutes) => put({ ...rule, after_minutes })}
              error={error('after_minutes')}
            />
            <Amount
              label={t('times')}
              min={1}
              max={5}
              value={rule.max_times}
              onChange={(max_times) => put({ ...rule, max_times })}
              error={error('max_times')}
            />
          </div>
          <Textarea
            label={t('guidance')}
            placeholder={t(`${kind}.example`)}
            maxLength={2000}
            value={rule.guidance ?? ''}
            onChange={({ target }) => put({ ...rule, guidance: target.value || undefined })}
            error={error('guidance')}
          />
        </>
      )}
    </Section>
  )
}
