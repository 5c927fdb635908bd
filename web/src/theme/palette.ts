import type { MantineColorsTuple } from '@mantine/core'

const shades = (list: string) => list.split(' ') as unknown as MantineColorsTuple

/** White text is readable on shades 6 and up; shades 3 and down are readable on every dark surface. */
export const hues = {
  /** Jabuticaba. */
  brand: shades('#fbf1f7 #f6e3ef #ebc2dd #e3a3cd #cf78b2 #b9549a #9e3a80 #822a69 #682153 #4b173c'),
  /** From paper to coffee. */
  gray: shades('#faf7f3 #f3eee7 #ebe4da #ddd4c7 #c4b9aa #948879 #675d52 #554c43 #3a332d #26211d'),
  red: shades('#fdf1ee #fbe4de #f7c0b5 #f5a495 #e97460 #d9503a #bd3722 #a72f1d #872618 #641d13'),
  /** Ipê. */
  yellow: shades('#fef8e6 #fdf0c8 #fadf8c #f6cb56 #efb52b #c88d0e #8c5d00 #7d5300 #654300 #4a3100'),
  green: shades('#eef7f0 #def0e3 #b3ddc0 #8ccda2 #57ad77 #37925b #247345 #1f663d #1a5232 #133d26'),
  blue: shades('#eef5f9 #deecf5 #b4d3e6 #93c0dc #5c9bc4 #3b80ae #286791 #22587e #1c4765 #15354b'),
}

export const dark = shades('#f0eae4 #cfc6be #b0a69e #857b75 #453d3c #342d2d #292324 #1f1a1b #171314 #110e0f')
