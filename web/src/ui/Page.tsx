import { Card, Group, Text, Title } from '@mantine/core'
import { useDocumentTitle } from '@mantine/hooks'
import { IconChevronLeft } from '@tabler/icons-react'
import { Link } from '@tanstack/react-router'
import { type ReactNode, useId } from 'react'
import classes from './ui.module.css'

/** Names the browser's tab. PageHeader does it for an ordinary page. */
export const useTitle = (title: string) => useDocumentTitle(`${title} · Prosa`)

const widths = { narrow: '48rem', normal: '68rem', wide: '92rem' }

/** A centred column of sections. A screen without it, such as the inbox, fills the whole sheet. */
export function Page({ width = 'normal', children }: { width?: keyof typeof widths; children: ReactNode }) {
  return (
    <div className={classes.page} style={{ maxWidth: widths[width] }}>
      {children}
    </div>
  )
}

type Heading = { title: string; description?: ReactNode; actions?: ReactNode }

type PageHeaderProps = Heading & { back?: { to: string; label: string }; badge?: ReactNode }

export function PageHeader({ title, description, actions, back, badge }: PageHeaderProps) {
  useTitle(title)
  return (
    <div className={classes.heading}>
      <div>
        {back && (
          <Link to={back.to} className={classes.back} activeOptions={{ exact: true }}>
            <IconChevronLeft size={15} />
            {back.label}
          </Link>
        )}
        <Group gap="sm">
          <Title order={1}>{title}</Title>
          {badge}
        </Group>
        {description && (
          <Text c="dimmed" size="md" mt={4} maw="44rem">
            {description}
          </Text>
        )}
      </div>
      {actions && <Group gap="xs">{actions}</Group>}
    </div>
  )
}

type SectionProps = Heading & {
  /** Buttons in a strip at the bottom, such as Save. */
  footer?: ReactNode
  /** The content reaches the edges, as a table should. */
  flush?: boolean
  children?: ReactNode
}

/** A titled card. */
export function Section({ title, description, actions, footer, flush, children }: SectionProps) {
  const id = useId()
  return (
    <Card component="section" padding={0} aria-labelledby={id} className={classes.section}>
      <div className={classes.heading}>
        <div>
          <Title order={2} id={id}>
            {title}
          </Title>
          {description && (
            <Text c="dimmed" mt={2}>
              {description}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </div>
      {children && <div className={flush ? classes.flush : classes.content}>{children}</div>}
      {footer && <div className={classes.footer}>{footer}</div>}
    </Card>
  )
}
