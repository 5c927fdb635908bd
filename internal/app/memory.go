package app

// gcHeadroom is garbage that a worker may gather before a collection. With a live
// heap of a few megabytes it would otherwise collect dozens of times a second, and
// scan every turn's stack each time.
const gcHeadroom = 24 << 20

// ballast gives that headroom at any GOGC. Its pages are never touched, so they take no memory.
func ballast() []byte { return make([]byte, gcHeadroom) }
