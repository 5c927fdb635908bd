import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import AxeBuilder from '@axe-core/playwright'
import type { Page } from '@playwright/test'

function findChromium() {
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find((path) => existsSync(path))
  if (!found) throw new Error('No Chromium on PATH. Install it, or name one in PROSA_CHROMIUM.')
  return found
}

export const launchOptions = {
  executablePath: process.env.PROSA_CHROMIUM ?? findChromium(),
  args: ['--disable-gpu', '--disable-quic'],
}

/** What axe finds serious or critical on the page as it is now, one line for each element. `only` names its rules. */
export async function seriousViolations(page: Page, only?: string[]) {
  // Colours are judged at the end of their transitions, each of which may start another in a child.
  await page.evaluate(() => {
    for (let depth = 0; depth < 20; depth++) {
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish()
    }
  })
  const axe = new AxeBuilder({ page })
  const { violations } = await (only ? axe.withRules(only) : axe).analyze()
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)} ${node.failureSummary}`))
}
