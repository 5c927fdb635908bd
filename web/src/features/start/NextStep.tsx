import { Text } from '@mantine/core'
import { IconArrowRight, IconFlag3 } from '@tabler/icons-react'
import { ButtonLink } from '@/ui'
import classes from './start.module.css'
import { type Step, useSteps } from './steps'
import { useText } from './text'

/** On the screen where a first step was just done, leads on to the one that follows it. */
export function NextStep({ after }: { after: Step['name'] }) {
  const t = useText()
  const { steps, next } = useSteps()
  const previous = next && steps.slice(0, steps.indexOf(next)).findLast(({ state }) => state === 'done')
  if (!next || previous?.name !== after) return null
  return (
    <div className={classes.next}>
      <IconFlag3 size={18} />
      <Text flex="1 1 12rem" fw={560}>
        {t('next', { step: t(next.name) })}
      </Text>
      <ButtonLink to="/start" variant="default" size="xs" rightSection={<IconArrowRight size={14} />}>
        {t('resume')}
      </ButtonLink>
    </div>
  )
}
