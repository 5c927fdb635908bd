import { Anchor, type AnchorProps, Button, type ButtonProps } from '@mantine/core'
import { createLink } from '@tanstack/react-router'

/** A Mantine Anchor with the router's typed `to`, `params` and `search`. */
export const AnchorLink = createLink((props: AnchorProps) => <Anchor {...props} />)

/** The same as a Button. */
export const ButtonLink = createLink((props: ButtonProps) => <Button component="a" {...props} />)
