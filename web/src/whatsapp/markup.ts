/** A run of a message's text. */
export type Span = string | { tag: 'b' | 'i' | 's' | 'code'; spans: Span[] } | { tag: 'a'; href: string; text: string }

/** The address if it is http or https, the only kinds that a message may link to. */
export function safeHref(address = '') {
  return /^https?:\/\//i.test(address) && URL.canParse(address) ? address : undefined
}

const tags = { '*': 'b', _: 'i', '~': 's' } as const

// A mark counts only at the edge of a word, around text that neither starts nor ends with a space.
// No run can hold its own mark, which keeps the search linear and the nesting three deep.
const marked = (mark: string) => String.raw`[${mark}][^\s${mark}](?:[^\n${mark}]*[^\s${mark}])?[${mark}]`
const inline = new RegExp(
  String.raw`\x60[^\x60\n]+\x60|https?://[^\s<>]*[^\s<>.,;:!?)\]"'*_~]|` +
    String.raw`(?<![\p{L}\p{N}])(?:${Object.keys(tags).map(marked).join('|')})(?![\p{L}\p{N}])`,
  'giu',
)

function spanOf(run: string): Span {
  const [mark, inner] = [run[0], run.slice(1, -1)]
  if (mark === '`') return { tag: 'code', spans: [inner] }
  if (mark === '*' || mark === '_' || mark === '~') return { tag: tags[mark], spans: parseInline(inner) }
  const href = safeHref(run)
  return href ? { tag: 'a', href, text: run } : run
}

/** Reads *bold*, _italic_, ~struck~, `code` and links. */
export function parseInline(text: string): Span[] {
  const spans: Span[] = []
  let done = 0
  for (const match of text.matchAll(inline)) {
    spans.push(text.slice(done, match.index), spanOf(match[0]))
    done = match.index + match[0].length
  }
  return [...spans, text.slice(done)].filter(Boolean)
}
