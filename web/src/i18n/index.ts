import i18next from 'i18next'
import { initReactI18next, useTranslation } from 'react-i18next'

/** The languages, each under its own name. */
export const languages = { 'pt-BR': 'Português', en: 'English' } as const
export type Language = keyof typeof languages

const storageKey = 'prosa.language'
const preferred = localStorage.getItem(storageKey) ?? navigator.language

i18next.on('languageChanged', (language) => {
  document.documentElement.lang = language
})
i18next.use(initReactI18next).init({
  lng: preferred.toLowerCase().startsWith('pt') ? 'pt-BR' : 'en',
  resources: {},
  fallbackLng: false,
  initAsync: false,
  keySeparator: false,
  nsSeparator: false,
  interpolation: { escapeValue: false }, // React escapes
})

export const currentLanguage = () => i18next.language as Language

/** Returns the language, and renders again when it changes. */
export const useLanguage = () => useTranslation().i18n.language as Language

export function setLanguage(language: Language) {
  localStorage.setItem(storageKey, language)
  i18next.changeLanguage(language)
}

/** Follows the account's language, unless one was chosen in this browser. */
export function adoptLanguage(language: Language) {
  if (!localStorage.getItem(storageKey) && language !== currentLanguage()) i18next.changeLanguage(language)
}

type Phrases = Record<string, readonly [portuguese: string, english: string]>
type Plural = 'zero' | 'one' | 'other'
type Stem<Key> = Key extends `${infer Start}_${Plural}` ? Start : Key
type Placeholders<Phrase> = Phrase extends `${string}{{${infer Name}}}${infer Rest}`
  ? (Name extends `${infer Bare},${string}` ? Bare : Name) | Placeholders<Rest>
  : never
type Names<P extends Phrases, Key extends string> = Key extends keyof P
  ? Placeholders<P[Key][number]>
  : 'count' | Placeholders<P[`${Key}_other`][number]>
type Translate<P extends Phrases> = <Key extends Stem<keyof P> & string>(
  key: Key,
  ...values: [Names<P, Key>] extends [never] ? [] : [Record<Names<P, Key>, string | number>]
) => string

let namespaces = 0

/**
 * Registers a folder's phrases, each a pair of Portuguese and English, and returns the hook that
 * translates them. Keys and {{placeholders}} are typed. `x_one` and `x_other` (and `x_zero`, if it
 * differs) make a plural, read as `t('x', { count })`. Outside React, use the hook's `t`.
 */
export function defineText<const P extends Phrases>(phrases: P) {
  const namespace = `text${namespaces++}`
  for (const [column, language] of Object.keys(languages).entries()) {
    const bundle: Record<string, string | undefined> = {}
    for (const [key, pair] of Object.entries(phrases)) {
      bundle[key] = pair[column]
      // Unicode's rules for Portuguese take 0 as singular, and a million as a form of its own.
      for (const form of key.endsWith('_other') ? ['_zero', '_many'] : []) {
        bundle[key.replace(/_other$/, form)] ??= pair[column]
      }
    }
    i18next.addResourceBundle(language, namespace, bundle)
  }
  const useText = () => useTranslation(namespace).t as unknown as Translate<P>
  return Object.assign(useText, { t: i18next.getFixedT(null, namespace) as unknown as Translate<P> })
}

/** Words the API's codes, for a set that may grow: one that has no phrase is shown as it is. */
export function defineCodes(phrases: Phrases) {
  const t = defineText(phrases).t as (code: string) => string
  return (code: string) => (Object.hasOwn(phrases, code) ? t(code) : code)
}
