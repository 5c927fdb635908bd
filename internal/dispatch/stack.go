package dispatch

// growStack gives a new goroutine, in one step and while there is nothing to copy, the
// stack that encoding JSON and making a request would otherwise take several to reach.
//
//go:noinline
func growStack(i int) byte {
	var frame [10 << 10]byte
	return frame[i]
}
