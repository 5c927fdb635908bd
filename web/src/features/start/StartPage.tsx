import { Button, Card, Group, Progress, Text, Title } from '@mantine/core'
import { IconBrandWhatsapp, IconCheck, IconConfetti, IconMinus } from '@tabler/icons-react'
import { useAll } from '@/api'
import { AnchorLink, ButtonLink, EmptyState, Loaded, Page, PageHeader, StatusBadge } from '@/ui'
import classes from './start.module.css'
import { type Step, useSteps } from './steps'
import { useText } from './text'

const inbox: string = '/inbox'

export function StartPage() {
  const t = useText()
  const { query, steps, next, skipServer } = useSteps(5000)
  const done = steps.filter(({ state }) => state !== 'open').length
  const progress = t('progress', { done, all: steps.length })
  return (
    <Page width="narrow">
      <PageHeader title={t('title')} description={t('lead')} />
      <Loaded query={query}>
        {() => (
          <Card padding={0}>
            {next ? (
              <div className={classes.progress}>
                <Text fw={600}>{progress}</Text>
                <Progress flex={1} value={(100 * done) / steps.length} aria-label={progress} />
              </div>
            ) : (
              <EmptyState
                icon={IconConfetti}
                title={t('finished')}
                action={<ButtonLink to={inbox}>{t('inbox')}</ButtonLink>}
              >
                {t('finishedLead')}
              </EmptyState>
            )}
            <ol className={classes.steps}>
              {steps.map((step, index) => (
                <Row key={step.name} step={step} number={index + 1} current={step === next} onSkip={skipServer} />
              ))}
            </ol>
          </Card>
        )}
      </Loaded>
    </Page>
  )
}

type RowProps = { step: Step; number: number; current: boolean; onSkip(): void }

function Row({ step: { name, state, to }, number, current, onSkip }: RowProps) {
  const t = useText()
  const mark = { done: <IconCheck size={16} />, skipped: <IconMinus size={16} />, open: number }[state]
  const variant = current ? 'filled' : 'default'
  return (
    <li className={classes.step} data-state={state} aria-current={current ? 'step' : undefined}>
      <span className={classes.mark} aria-hidden>
        {mark}
      </span>
      <div>
        <Group gap="xs" mih="1.75rem" wrap="nowrap">
          <Group gap="0 0.625rem">
            <Title order={2} size="h3">
              {t(name)}
            </Title>
            {state !== 'open' && <StatusBadge tone={state === 'done' ? 'good' : 'neutral'}>{t(state)}</StatusBadge>}
          </Group>
          {state !== 'open' && (
            <AnchorLink to={to} ml="auto" flex="none" aria-label={`${t('review')}: ${t(name)}`}>
              {t('review')}
            </AnchorLink>
          )}
        </Group>
        {state === 'open' && (
          <>
            <Text c="dimmed">{t(`${name}Lead`)}</Text>
            <Group gap="xs" className={classes.actions}>
              {name === 'answered' ? (
                <FirstMessage variant={variant} />
              ) : (
                <ButtonLink to={to} search={name === 'tried' ? { tab: 'simulator' } : {}} variant={variant}>
                  {t(`${name}Action`)}
                </ButtonLink>
              )}
              {name === 'mcp_server' && (
                <Button variant="subtle" onClick={onSkip}>
                  {t('skip')}
                </Button>
              )}
            </Group>
          </>
        )}
      </div>
    </li>
  )
}

function FirstMessage({ variant }: { variant: string }) {
  const t = useText()
  const channels = useAll('/channels').data ?? []
  const channel = channels.find(({ agent_id }) => agent_id) ?? channels[0]
  if (!channel) return null
  const settings: string = `/settings/channels/${channel.id}`
  if (!channel.agent_id) {
    return (
      <ButtonLink to={settings} variant={variant}>
        {t('assign')}
      </ButtonLink>
    )
  }
  return (
    <>
      <Button
        component="a"
        href={`https://wa.me/${channel.display_number.replace(/\D/g, '')}`}
        target="_blank"
        rel="noreferrer"
        variant={variant}
        leftSection={<IconBrandWhatsapp size={16} />}
      >
        {t('answeredAction', { number: channel.display_number })}
      </Button>
      <ButtonLink to={settings} variant="subtle">
        {t('silent')}
      </ButtonLink>
    </>
  )
}
