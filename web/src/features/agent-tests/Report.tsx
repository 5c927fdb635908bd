import { Alert, Group, Paper, Stack, Text, Title } from '@mantine/core'
import { type Schemas, useGet } from '@/api'
import { TraceTimeline } from '@/features/trace'
import { Dialog, Fold, Loaded, StatusBadge } from '@/ui'
import { Bubble, ElementView, Wall } from '@/whatsapp'
import classes from './tests.module.css'
import { useText } from './text'
import { elementTypes, expectationValues, isCall, isText } from './values'

type Props = { runId: string; testId: string; onClose(): void }

/** How one test went, turn by turn: what was said, what was expected instead, and the trace. */
export function Report({ runId, testId, onClose }: Props) {
  const t = useText()
  const query = useGet('/test-runs/{id}/results/{test_id}', { path: { id: runId, test_id: testId } })
  const test = useGet('/tests/{id}', { path: { id: testId }, gcTime: 0 }).data
  return (
    <Dialog title={query.data?.name ?? t('result')} size="xl" onClose={onClose}>
      <Loaded query={query}>
        {({ traces, failures = [], unrecorded = [], error }) => (
          <>
            {error && (
              <Alert color="yellow" title={t('errored')}>
                {error}
              </Alert>
            )}
            {traces.map((trace, index) => {
              const own = ({ turn }: { turn: number }) => turn === index + 1
              const failed = failures.some(own) || trace.outcome === 'failed'
              return (
                <Stack key={trace.id} gap="xs">
                  <Group gap="xs">
                    <Title order={3}>{t('turn', { number: index + 1 })}</Title>
                    <StatusBadge tone={failed ? 'bad' : 'good'}>
                      {t(failed ? 'state.failed' : 'state.passed')}
                    </StatusBadge>
                  </Group>
                  {failures.filter(own).map((failure, place) => (
                    <Failure key={place} failure={failure} trace={trace} />
                  ))}
                  {unrecorded.some(own) && (
                    <Alert color="yellow" title={t('unrecorded')} role="note">
                      {t('unrecordedLead')}
                      <Lines lines={unrecorded.filter(own).map(({ call }) => call)} code />
                    </Alert>
                  )}
                  <Wall className={classes.wall} data-screen>
                    {test?.turns[index]?.messages.map(({ text }, place) => (
                      <Bubble key={place} side="end">
                        {text}
                      </Bubble>
                    ))}
                    {trace.messages.map(({ id, element }) => element && <ElementView key={id} element={element} />)}
                  </Wall>
                  <Fold label={t('trace')} open={failed}>
                    <TraceTimeline trace={trace} />
                  </Fold>
                </Stack>
              )
            })}
          </>
        )}
      </Loaded>
    </Dialog>
  )
}

const Lines = ({ lines, code }: { lines: string[]; code?: boolean }) =>
  lines.map((line, index) => (
    <Text key={index} className={code ? classes.code : undefined} lineClamp={4}>
      {line}
    </Text>
  ))

function Failure({ failure, trace }: { failure: Schemas['TestFailure']; trace: Schemas['TurnTrace'] }) {
  const t = useText()
  const { kind, tool, text, type, fields, ...rest } = expectationValues(failure.expectation)
  const typeName = (name: string) => {
    const known = elementTypes.find((one) => one === name)
    return known ? t(`element.${known}`) : name
  }
  const details = [...rest.arguments, ...fields].map(({ key, value }) => `${key} = ${value}`)
  const object = (isCall(kind) && tool) || (isText(kind) && `“${text}”`) || (kind === 'sends' && typeName(type))
  // An element of the right type differs in its fields, which only the API's own words show.
  const types = trace.messages.flatMap(({ element }) => (element ? [element.type] : []))
  const byType = kind === 'sends' && !types.includes(type)
  const got = byType ? types.map(typeName) : failure.got
  return (
    <Paper component="dl" withBorder p="sm" className={classes.failure}>
      <div>
        <dt>{t('expected')}</dt>
        <dd>
          {t(`kind.${kind}`)} <b>{object}</b>
          <Lines lines={details} code />
        </dd>
      </div>
      <div>
        <dt>{t('got')}</dt>
        <dd>
          <Lines lines={got} code={!byType && !isText(kind)} />
          {got.length === 0 && t(isText(kind) || kind === 'sends' ? 'noMessage' : 'noCall')}
        </dd>
      </div>
    </Paper>
  )
}
