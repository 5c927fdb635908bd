import { Radio, type RadioGroupProps, SimpleGrid, type SimpleGridProps, Text } from '@mantine/core'
import { type ReactNode, useId, useState } from 'react'
import classes from './choices.module.css'

type Props = Omit<RadioGroupProps, 'children'> & {
  options: { value: string; label: string; description?: string }[]
  cols?: SimpleGridProps['cols']
}

/** One choice among a few that each need a sentence. It takes `form.getInputProps`. */
export function Choices({ options, cols = { base: 1, sm: 2 }, ...group }: Props) {
  const id = useId()
  return (
    <Radio.Group {...group}>
      <SimpleGrid cols={cols} spacing="xs" verticalSpacing="xs" my={4}>
        {options.map(({ value, label, description }, index) => (
          <label key={value} htmlFor={id + index} className={classes.choice}>
            <Radio
              id={id + index}
              value={value}
              size="xs"
              mt={2}
              aria-label={label}
              aria-describedby={description && `${id + index}-about`}
            />
            <div>
              <Text fw={600}>{label}</Text>
              {description && (
                <Text id={`${id + index}-about`} size="xs" c="dimmed">
                  {description}
                </Text>
              )}
            </div>
          </label>
        ))}
      </SimpleGrid>
    </Radio.Group>
  )
}

/** Fields or details that few people need, folded away. `open` unfolds them, as for an error inside. */
export function Fold({ label, open, children }: { label: ReactNode; open?: boolean; children: ReactNode }) {
  // It never folds by itself, as when the error that opened it is being corrected.
  const [opened, setOpened] = useState(false)
  const [asked, setAsked] = useState<boolean>()
  if (open !== asked) {
    setAsked(open)
    if (open) setOpened(true)
  }
  return (
    <details
      className={classes.fold}
      open={opened}
      onToggle={(event) => event.target === event.currentTarget && setOpened(event.currentTarget.open)}
    >
      <summary>{label}</summary>
      <div>{children}</div>
    </details>
  )
}
