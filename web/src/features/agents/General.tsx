import { Switch, Textarea, TextInput } from '@mantine/core'
import { useFormat } from '@/i18n/format'
import { Section, useCommonText } from '@/ui'
import { useAgentForm } from './form'
import { ModelFields } from './ModelFields'
import { useText } from './text'

export function General() {
  const t = useText()
  const common = useCommonText()
  const format = useFormat()
  const { values, saved, errors, estimate, set } = useAgentForm()
  const size = estimate ? t('instructionTokens', { tokens: format.number(estimate.instruction_tokens) }) : '\u00a0'
  return (
    <>
      <Section title={t('identity')} description={t('identityLead')}>
        <TextInput
          label={common('name')}
          maxLength={200}
          value={values.name}
          onChange={({ target }) => set({ name: target.value })}
          error={errors.name}
        />
        <Textarea
          label={t('instructions')}
          description={size}
          rows={11}
          resize="vertical"
          value={values.instructions}
          onChange={({ target }) => set({ instructions: target.value })}
          error={errors.instructions}
        />
      </Section>
      <Section title={t('brain')}>
        <ModelFields value={values} onChange={set} errors={errors} />
        <Switch
          label={t('fallback')}
          description={t('fallbackLead')}
          checked={!!values.fallback}
          onChange={({ target }) =>
            set({
              fallback: target.checked ? (saved.fallback ?? { provider_id: values.provider_id, model: '' }) : null,
            })
          }
        />
        {values.fallback && (
          <ModelFields
            fallback
            value={values.fallback}
            onChange={(fallback) => set({ fallback })}
            errors={{ provider_id: errors['fallback.provider_id'], model: errors['fallback.model'] }}
          />
        )}
      </Section>
    </>
  )
}
