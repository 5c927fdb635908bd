import { Alert, Button, Checkbox, Divider, Select, Text } from '@mantine/core'
import shared from '../agents.module.css'
import type { Binding } from '../draft'
import { useAgentForm } from '../form'
import { approvers } from '../Permissions'
import { useText as useAgentText } from '../text'
import { permissionBy, type Tool, useBindings } from './bindings'
import { Parameter } from './Parameter'
import { shapesIn } from './schema'
import { useText } from './text'
import classes from './tools.module.css'

const permissions = ['allow', 'ask', 'deny'] as const

/** All that a binding can say about its tool. */
export function ToolSettings({ tool, binding }: { tool: Tool; binding: Binding }) {
  const t = useText()
  const bindings = useBindings()
  const errors = bindings.errors(binding)
  const problem = bindings.problem(binding)
  const shapes = shapesIn(tool.input_schema)
  const fixed = new Map(Object.entries(binding.fixed ?? {}))
  const put = (change: Partial<Binding>) => bindings.put({ ...binding, ...change })
  function fix(name: string, value: unknown) {
    const entries = [...new Map(fixed).set(name, value)].filter(([, held]) => held !== undefined)
    put({ fixed: entries.length ? Object.fromEntries(entries) : undefined })
  }
  const vanished = [...fixed.keys()].filter((name) => !tool.parameters.some((parameter) => parameter.name === name))
  const accounts = tool.server?.auth.type === 'oauth' ? tool.server.accounts : undefined
  const accountGone = !!binding.account_id && !accounts?.some(({ id }) => id === binding.account_id)
  const unexplained = errors.name ?? errors.server_id ?? (!vanished.length && !accountGone && problem)
  return (
    <div className={classes.settings}>
      {vanished.map((name) => (
        <Alert key={name} color="red" title={t('parameterGone', { name })}>
          {t('parameterGoneLead')}
          <Button variant="default" size="xs" display="block" mt="xs" onClick={() => fix(name, undefined)}>
            {t('dropValue')}
          </Button>
        </Alert>
      ))}
      {accountGone && !accounts && (
        <Alert color="red" title={t('noLongerOAuth')}>
          <Button variant="default" size="xs" onClick={() => put({ account_id: undefined })}>
            {t('dropAccount')}
          </Button>
        </Alert>
      )}
      {unexplained && (
        <Alert color="red" title={t('changed')}>
          {unexplained}
        </Alert>
      )}
      {accounts && (
        <Select
          label={t('account')}
          placeholder={t('firstAccount')}
          data={accounts.map(({ id, name, state }) => ({
            value: id,
            label: state === 'signed_in' ? name : `${name} (${t('needs_sign_in')})`,
          }))}
          value={accountGone ? null : (binding.account_id ?? null)}
          onChange={(id) => put({ account_id: id ?? undefined })}
          error={accountGone ? t('accountGone') : errors.account_id && t('signInFirst')}
        />
      )}
      {tool.parameters.map((parameter) => (
        <Parameter
          key={parameter.name}
          parameter={parameter}
          shape={shapes[parameter.name] ?? { type: parameter.type }}
          fixed={fixed.get(parameter.name)}
          onChange={(value) => fix(parameter.name, value)}
          error={errors[`fixed.${parameter.name}`]}
        />
      ))}
      {!tool.parameters.length && (
        <Text size="xs" c="dimmed">
          {t('noParameters')}
        </Text>
      )}
      <Divider />
      <Trust tool={tool} binding={binding} put={put} />
    </div>
  )
}

function Trust({ tool, binding, put }: { tool: Tool; binding: Binding; put(change: Partial<Binding>): void }) {
  const t = useText()
  const words = useAgentText()
  const { values } = useAgentForm()
  const byMode = permissionBy(values.permission_mode, binding.read_only ?? tool.read_only)
  const agentsApprover = words(values.approver === 'customer' ? 'approver.customer' : 'approver.attendant')
  const mark = (field: 'read_only' | 'idempotent' | 'result_keys', usual: boolean) => (
    <Checkbox
      size="xs"
      label={t(field)}
      description={t(`${field}.lead`)}
      checked={binding[field] ?? usual}
      onChange={({ target }) => put({ [field]: target.checked === usual ? undefined : target.checked })}
    />
  )
  return (
    <>
      <div className={shared.pair}>
        <Select
          label={t('permission')}
          data={[
            { value: '', label: t('asAgent', { value: t(byMode) }) },
            ...permissions.map((value) => ({ value, label: t(value) })),
          ]}
          value={binding.permission ?? ''}
          onChange={(value) => put({ permission: (value || undefined) as Binding['permission'] })}
        />
        {(binding.permission ?? byMode) === 'ask' && (
          <Select
            label={words('approver')}
            data={[
              { value: '', label: t('asAgent', { value: agentsApprover }) },
              ...approvers.map((value) => ({ value, label: words(`approver.${value}`) })),
            ]}
            value={binding.approver ?? ''}
            onChange={(value) => put({ approver: (value || undefined) as Binding['approver'] })}
          />
        )}
      </div>
      {tool.server && mark('read_only', tool.read_only)}
      {tool.server && mark('idempotent', tool.idempotent)}
      {tool.server?.third_party && (
        <Text size="xs" c="dimmed">
          {t('thirdParty')}
        </Text>
      )}
      {tool.server?.third_party === false && mark('result_keys', true)}
    </>
  )
}
