import { Alert, Code, Divider, Group, Stack, Text, Title } from '@mantine/core'
import { Fragment, type ReactNode } from 'react'
import type { Schemas } from '@/api'
import { useFormat } from '@/i18n/format'
import { Fold, JsonTree, reveal, StatusBadge } from '@/ui'
import { ElementView, Wall } from '@/whatsapp'
import classes from '../mcp.module.css'
import { Failure } from '../report/Failure'
import { parseOrText } from './schema'
import { useText } from './text'

type Preview = Schemas['McpcheckPreview']

function verdictOf({ error, failed, ok }: Preview) {
  if (error) return ['bad', 'broken'] as const
  if (failed) return ['warning', 'refused'] as const
  return ok ? (['good', 'ok'] as const) : (['bad', 'flawed'] as const)
}

/** What a call would have done in a conversation. */
export function Outcome({ preview, thirdParty }: { preview: Preview; thirdParty: boolean }) {
  const t = useText()
  const format = useFormat()
  const { error, problems, ignored, effects, for_model, result } = preview
  const [tone, verdict] = verdictOf(preview)
  const read = parseOrText(for_model ?? '')
  return (
    <Stack ref={reveal} component="section" aria-label={t('result')} tabIndex={-1} className={classes.outcome}>
      <Divider />
      <Group gap="xs">
        <Title order={3} size="h2">
          {t('result')}
        </Title>
        <StatusBadge tone={tone}>{t(verdict)}</StatusBadge>
        <Text c="dimmed" ml="auto">
          {format.duration(preview.duration_ms)}
        </Text>
      </Group>
      {error && <Failure {...preview} title={preview.sent ? t('mayHaveRun') : undefined} />}
      {problems.length > 0 && (
        <Alert color="red" title={t('problems')}>
          {problems.map(({ path, message }, index) => (
            <Text key={index} lang="en">
              <Code>{path}</Code> {message}
            </Text>
          ))}
        </Alert>
      )}
      {ignored && (
        <Alert color="yellow" title={t('ignored')}>
          {thirdParty ? t('ignoredThird') : <span lang="en">{ignored}</span>}
        </Alert>
      )}
      {result && (
        <Part title={t('customer')}>
          {effects.send?.length ? (
            <div data-screen className={classes.phone}>
              <Wall>
                {effects.send.map((element, index) => (
                  <ElementView key={index} element={element} tail={index === 0} />
                ))}
              </Wall>
            </div>
          ) : (
            <Text c="dimmed">{t('nothingSent')}</Text>
          )}
        </Part>
      )}
      <Effects effects={effects} />
      {for_model && (
        <Part title={t('model')}>
          {typeof read === 'object' ? <JsonTree value={read} /> : <pre className={classes.wire}>{for_model}</pre>}
        </Part>
      )}
      {result && (
        <Fold label={t('raw')}>
          <JsonTree value={result} depth={3} />
        </Fold>
      )}
    </Stack>
  )
}

const Part = ({ title, children }: { title: string; children: ReactNode }) => (
  <div>
    <Title order={4} mb={6}>
      {title}
    </Title>
    {children}
  </div>
)

const statuses = ['bot', 'waiting', 'human', 'resolved'] as const

function Effects({ effects: { status, status_name, add_tags, remove_tags, event, final } }: Pick<Preview, 'effects'>) {
  const t = useText()
  const format = useFormat()
  const builtIn = statuses.find((known) => known === (status_name || status))
  const rows = [
    [t('status'), builtIn ? t(builtIn) : status_name],
    [t('addTags'), add_tags?.join(', ')],
    [t('removeTags'), remove_tags?.join(', ')],
    [t('conversion'), event?.value ? `${event.name} · ${format.money(event.value, event.currency)}` : event?.name],
    [t('turn'), final ? t('final') : undefined],
  ].filter(([, value]) => value)
  if (!rows.length) return null
  return (
    <Part title={t('effects')}>
      <dl className={classes.facts}>
        {rows.map(([term, value]) => (
          <Fragment key={term}>
            <dt>{term}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </Part>
  )
}
