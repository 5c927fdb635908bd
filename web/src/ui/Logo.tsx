import classes from './ui.module.css'

/** A lower-case p that is also a speech bubble. */
export const LogoMark = ({ size = 26 }: { size?: number }) => (
  <img src="/favicon.svg" alt="" width={size} height={size} />
)

export const Logo = ({ size = 26 }: { size?: number }) => (
  <span className={classes.logo} style={{ fontSize: size * 0.88 }}>
    <LogoMark size={size} />
    prosa
  </span>
)
