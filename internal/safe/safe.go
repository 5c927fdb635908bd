// Package safe keeps a bug in one conversation from ending the process.
package safe

import (
	"fmt"
	"runtime/debug"
)

// Call runs fn, and turns a panic into an error with its stack.
func Call(fn func() error) (err error) {
	defer func() {
		if caught := recover(); caught != nil {
			err = fmt.Errorf("panic: %v\n%s", caught, debug.Stack())
		}
	}()
	return fn()
}
