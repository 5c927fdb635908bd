import type { Schemas } from '@/api'

export type Element = Schemas['Element']

/** A customer's choice of a reply button or of a list's row. */
export type Tap = { kind: 'button' | 'row'; id: string; title: string }
export type OnTap = (tap: Tap) => void
