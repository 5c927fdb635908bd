import type { ComponentType } from 'react'
import { Tests } from '@/features/agent-tests/Tests'
import { Versions } from '@/features/versions/Versions'
import { Advanced } from './Advanced'
import type { Values } from './draft'
import { FollowUps } from './FollowUps'
import { General } from './General'
import { Permissions } from './Permissions'
import { useText } from './text'
import { Tools } from './tools/Tools'

type Tab = {
  value: string
  label: string
  Panel: ComponentType
  /** The settings that it edits, so that a refusal can open it. */
  fields?: (keyof Values)[]
}

/** The tabs of an agent's page. Each panel reads the form with `useAgentForm`. */
export function useTabs(): Tab[] {
  const t = useText()
  return [
    {
      value: 'general',
      label: t('general'),
      Panel: General,
      fields: ['name', 'instructions', 'provider_id', 'model', 'fallback'],
    },
    { value: 'tools', label: t('tools'), Panel: Tools, fields: ['tools', 'toolkit', 'sub_agents'] },
    {
      value: 'permissions',
      label: t('permissions'),
      Panel: Permissions,
      fields: ['permission_mode', 'approver', 'approval_timeout_ms', 'ask_colleague'],
    },
    { value: 'follow-ups', label: t('followUps'), Panel: FollowUps, fields: ['follow_ups'] },
    {
      value: 'advanced',
      label: t('advanced'),
      Panel: Advanced,
      fields: ['temperature', 'reasoning_effort', 'burst_window_ms', 'max_steps', 'timeout_ms', 'history_chars'],
    },
    { value: 'tests', label: t('tests'), Panel: Tests },
    { value: 'versions', label: t('versions'), Panel: Versions },
  ]
}
