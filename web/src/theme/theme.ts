import { alpha, type CSSVariablesResolver, createTheme } from '@mantine/core'
import { useText } from '@/ui/text'
import { dark, hues } from './palette'

const defaults = (defaultProps: object) => ({ defaultProps })
const dialog = defaults({
  overlayProps: { color: hues.gray[9], backgroundOpacity: 0.5, blur: 2 },
  padding: 'lg',
})

export const theme = createTheme({
  colors: { ...hues, dark },
  primaryColor: 'brand',
  primaryShade: { light: 7, dark: 6 },
  white: '#fffefc',
  black: hues.gray[9],
  fontFamily: 'Figtree, system-ui, sans-serif',
  fontFamilyMonospace: '"JetBrains Mono", ui-monospace, monospace',
  fontSizes: { xs: '0.78125rem', sm: '0.875rem', md: '0.9375rem', lg: '1.0625rem', xl: '1.25rem' },
  headings: {
    fontFamily: '"Bricolage Grotesque", Figtree, system-ui, sans-serif',
    fontWeight: '620',
    sizes: {
      h1: { fontSize: '1.75rem', lineHeight: '1.2' },
      h2: { fontSize: '1.125rem', lineHeight: '1.3' },
      h3: { fontSize: '1rem', lineHeight: '1.35' },
      h4: { fontSize: '0.875rem', lineHeight: '1.4' },
    },
  },
  spacing: { xs: '0.5rem', sm: '0.75rem', md: '1rem', lg: '1.5rem', xl: '2rem' },
  radius: { xs: '0.25rem', sm: '0.375rem', md: '0.5625rem', lg: '0.875rem', xl: '1.25rem' },
  defaultRadius: 'md',
  shadows: {
    xs: 'var(--shadow-rest)',
    sm: 'var(--shadow-rest)',
    md: 'var(--shadow-float)',
    lg: 'var(--shadow-float)',
    xl: 'var(--shadow-float)',
  },
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Anchor: defaults({ underline: 'always', size: 'sm' }),
    ActionIcon: defaults({ variant: 'subtle', color: 'gray' }),
    Avatar: defaults({ color: 'initials', allowedInitialsColors: ['brand', 'blue', 'green', 'yellow', 'red'] }),
    Badge: defaults({ variant: 'light', radius: 'sm' }),
    Card: defaults({ withBorder: true, radius: 'lg', padding: 'lg' }),
    CloseButton: {
      get defaultProps() {
        return { 'aria-label': useText.t('close') }
      },
    },
    Combobox: defaults({ shadow: 'md' }),
    Drawer: dialog,
    InputWrapper: defaults({ inputWrapperOrder: ['label', 'input', 'error', 'description'] }),
    Menu: defaults({ shadow: 'md', withInitialFocusPlaceholder: false }),
    Modal: defaults({ ...dialog.defaultProps, radius: 'lg', centered: true, transitionProps: { transition: 'pop' } }),
    Paper: defaults({ radius: 'lg' }),
    Popover: defaults({ shadow: 'md' }),
    Select: defaults({ allowDeselect: false, checkIconPosition: 'right' }),
    Switch: defaults({ withThumbIndicator: false }),
    Table: defaults({ verticalSpacing: 'sm', horizontalSpacing: 'md' }),
    Text: defaults({ size: 'sm' }),
    ThemeIcon: defaults({ variant: 'light' }),
    Tooltip: defaults({ openDelay: 300, fz: 'xs', events: { hover: true, focus: true, touch: false } }),
  },
})

const shared = {
  '--mantine-color-dimmed': 'var(--ink-soft)',
  '--mantine-color-placeholder': 'var(--ink-faint)',
  '--mantine-color-default-border': 'var(--line-strong)',
  '--mantine-color-error': 'var(--mantine-color-red-text)',
  '--mantine-color-anchor': 'var(--mantine-color-brand-text)',
}

/** Points Mantine's variables at the tokens, and at shades that keep AA contrast. */
export const cssVariables: CSSVariablesResolver = () => {
  const onLight: Record<string, string> = { ...shared }
  const onDark: Record<string, string> = { ...shared }
  for (const [name, shade] of Object.entries(hues)) {
    const color = `--mantine-color-${name}`
    onLight[`${color}-light-color`] = shade[8]
    onDark[`${color}-text`] = shade[3]
    onDark[`${color}-outline`] = shade[3]
    onDark[`${color}-light`] = alpha(shade[5], 0.18)
    onDark[`${color}-light-hover`] = alpha(shade[5], 0.26)
    onDark[`${color}-light-color`] = shade[2]
  }
  return { variables: {}, light: onLight, dark: onDark }
}
