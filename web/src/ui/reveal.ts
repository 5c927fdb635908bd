/** The `ref` of a result that may appear out of sight: it is scrolled to, and read by a screen reader. */
export function reveal(element: HTMLElement | null) {
  element?.focus({ preventScroll: true })
  element?.scrollIntoView({ block: 'nearest' })
}
