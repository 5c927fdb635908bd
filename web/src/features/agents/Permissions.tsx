import { Select, Switch } from '@mantine/core'
import { Choices, Section } from '@/ui'
import { Amount } from './Amount'
import classes from './agents.module.css'
import { useAgentForm } from './form'
import { useText } from './text'

const modes = ['full_access', 'ask_writes', 'ask_always', 'read_only'] as const
export const approvers = ['attendant', 'customer'] as const

export function Permissions() {
  const t = useText()
  const { values, errors, set } = useAgentForm()
  return (
    <>
      <Section title={t('alone')} description={t('aloneLead')}>
        <Choices
          label={t('mode')}
          cols={1}
          options={modes.map((value) => ({ value, label: t(`mode.${value}`), description: t(`mode.${value}.lead`) }))}
          value={values.permission_mode}
          onChange={(mode) => set({ permission_mode: mode })}
        />
      </Section>
      <Section title={t('people')} description={t('peopleLead')}>
        <div className={classes.pair}>
          <Select
            label={t('approver')}
            description={t(values.approver === 'customer' ? 'approver.customer.lead' : 'approver.attendant.lead')}
            data={approvers.map((value) => ({ value, label: t(`approver.${value}`) }))}
            value={values.approver}
            onChange={(approver) => approver && set({ approver })}
          />
          <Amount
            label={t('approvalTimeout')}
            description={t('approvalTimeoutLead')}
            scale={60_000}
            suffix=" min"
            min={0.02}
            max={1380}
            value={values.approval_timeout_ms}
            onChange={(value) => set({ approval_timeout_ms: value })}
            error={errors.approval_timeout_ms}
          />
        </div>
        <Switch
          label={t('askColleague')}
          description={t('askColleagueLead')}
          checked={values.ask_colleague}
          onChange={({ target }) => set({ ask_colleague: target.checked })}
        />
      </Section>
    </>
  )
}
