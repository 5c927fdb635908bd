import { NumberInput, Text, TextInput } from '@mantine/core'
import { useForm } from '@mantine/form'
import { useNavigate } from '@tanstack/react-router'
import { request, useAction } from '@/api'
import { FormDialog, useCommonText } from '@/ui'
import { useText } from './text'

type Props = { from: 'conversations' | 'simulations'; id: string; onClose(): void }

/** Saves a conversation as a test, and then opens it on its agent's page. */
export function SaveAsTest({ from, id, onClose }: Props) {
  const t = useText()
  const common = useCommonText()
  const navigate = useNavigate()
  const form = useForm({ initialValues: { name: '', last_turns: '' as number | string } })
  const save = useAction(
    ({ name, last_turns }: typeof form.values) =>
      request('post', `/${from}/{id}/tests`, {
        path: { id },
        body: { name: name.trim(), last_turns: Number(last_turns) || undefined },
      }),
    {
      form,
      refresh: ['/agents/{id}/tests'],
      done: t('saved'),
      onSuccess(test) {
        onClose()
        navigate({
          to: '/agents/$agentId',
          params: { agentId: test.agent_id },
          search: { tab: 'tests', test: test.id },
        })
      },
    },
  )
  return (
    <FormDialog title={t('saveAs')} form={form} action={save} submit={t('save')} onClose={onClose}>
      <Text c="dimmed">
        {t('saveLead')} {from === 'conversations' && t('personal')}
      </Text>
      <TextInput
        label={common('name')}
        placeholder={t('nameExample')}
        maxLength={200}
        data-autofocus
        {...form.getInputProps('name')}
      />
      <NumberInput
        label={t('lastTurns')}
        placeholder={t('all')}
        min={1}
        max={50}
        allowDecimal={false}
        hideControls
        {...form.getInputProps('last_turns')}
      />
    </FormDialog>
  )
}
