import { Button, Stack, Text, Title } from '@mantine/core'
import type { ReactNode } from 'react'
import { languages, setLanguage, useLanguage } from '@/i18n'
import { Logo, useTitle } from '@/ui'
import { Bubble, ElementView } from '@/whatsapp'
import classes from './auth.module.css'
import { useText } from './text'

export function AuthLayout({ title, lead, children }: { title: string; lead?: string; children?: ReactNode }) {
  const other = useLanguage() === 'en' ? 'pt-BR' : 'en'
  useTitle(title)
  return (
    <div className={classes.layout}>
      <div className={classes.side}>
        <header className={classes.header}>
          <Logo size={30} />
          <Button variant="subtle" color="gray" size="compact-sm" lang={other} onClick={() => setLanguage(other)}>
            {languages[other]}
          </Button>
        </header>
        <main className={classes.form}>
          <Title order={1}>{title}</Title>
          <Text c="dimmed" size="md" mt={6} mb="lg">
            {lead}
          </Text>
          <Stack>{children}</Stack>
        </main>
      </div>
      <Poster />
    </div>
  )
}

function Poster() {
  const t = useText()
  const buttons = [t('sampleYes'), t('sampleOther')].map((title) => ({ id: title, title }))
  return (
    <div className={classes.poster} aria-hidden>
      <div className={classes.sample}>
        <ElementView side="start" element={{ type: 'text', text: t('sampleQuestion') }} meta="09:41" />
        <ElementView side="end" element={{ type: 'buttons', text: t('sampleAnswer'), buttons }} meta="09:41" />
        <Bubble side="start" meta="09:42">
          {t('sampleYes')}
        </Bubble>
      </div>
      <p className={classes.tagline}>{t('tagline')}</p>
    </div>
  )
}
