import { NumberInput, Select } from '@mantine/core'
import { Section } from '@/ui'
import { Amount, useDecimalSeparator } from './Amount'
import classes from './agents.module.css'
import { useAgentForm } from './form'
import { useText } from './text'

const efforts = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const

const limits = [
  { field: 'burst_window_ms', min: 0, max: 60, scale: 1000, suffix: ' s' },
  { field: 'timeout_ms', min: 1, max: 900, scale: 1000, suffix: ' s' },
  { field: 'max_steps', min: 1, max: 100 },
  { field: 'history_chars', min: 1000, max: 2_000_000, step: 10_000 },
] as const

export function Advanced() {
  const t = useText()
  const { values, errors, set } = useAgentForm()
  return (
    <>
      <Section title={t('limits')} description={t('limitsLead')}>
        <div className={classes.pair}>
          {limits.map(({ field, ...input }) => (
            <Amount
              key={field}
              label={t(field)}
              description={t(`${field}.lead`)}
              value={values[field]}
              onChange={(value) => set({ [field]: value })}
              error={errors[field]}
              {...input}
            />
          ))}
        </div>
      </Section>
      <Section title={t('tuning')}>
        <div className={classes.pair}>
          <NumberInput
            label={t('temperature')}
            description={t('temperatureLead')}
            placeholder={t('providerDefault')}
            min={0}
            max={2}
            step={0.1}
            decimalScale={2}
            decimalSeparator={useDecimalSeparator()}
            value={values.temperature ?? ''}
            onValueChange={({ floatValue }) => set({ temperature: floatValue ?? null })}
            error={errors.temperature}
          />
          <Select
            label={t('effort')}
            description={t('effortLead')}
            data={[
              { value: '', label: t('providerDefault') },
              ...efforts.map((value) => ({ value, label: t(`effort.${value}`) })),
            ]}
            value={values.reasoning_effort}
            onChange={(effort) => set({ reasoning_effort: effort ?? '' })}
          />
        </div>
      </Section>
    </>
  )
}
