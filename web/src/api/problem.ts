import { translate } from './refusals'
import { useText } from './text'
import type { Schemas } from './types'

/** A refusal by the API (RFC 9457), or with status 0 a failure to reach it. */
export class Problem extends Error {
  readonly status: number
  /** What is wrong with each field of the body, by its path in a Mantine form, as in `tools.2.name`. */
  readonly fields: Record<string, string> = {}

  constructor(status: number, { detail, errors = [] }: Partial<Schemas['Problem']> = {}) {
    super(detail)
    this.status = status
    for (const { location, message } of errors) {
      if (location.startsWith('body.')) {
        this.fields[location.slice('body.'.length).replace(/\[(\d+)\]/g, '.$1')] ??= translate(message)
      }
    }
  }

  /** A refusal of one field, for an action that words it better than the API can. */
  static about(field: string, message: string) {
    return new Problem(422, { detail: message, errors: [{ location: `body.${field}`, message }] })
  }

  /** For `catch`: gives the refusal that has this status a `detail` in the reader's language. */
  static reword(status: number, detail: string) {
    return (error: unknown): never => {
      throw error instanceof Problem && error.status === status ? new Problem(status, { detail }) : error
    }
  }
}

const headlines = { 0: 'offline', 403: 'forbidden', 404: 'missing', 409: 'conflict', 429: 'throttled' } as const

/** Words an error: a `title` in the reader's language, and the API's own `detail`, translated if it is a common one. */
export function explain(error: unknown): { title: string; detail: string } {
  const status = error instanceof Problem ? error.status : 500
  const headline = headlines[status as keyof typeof headlines] ?? (status < 500 ? 'invalid' : 'failed')
  const detail = error instanceof Error && translate(error.message)
  return { title: useText.t(headline), detail: detail || useText.t(status === 0 ? 'checkConnection' : 'tryAgain') }
}
