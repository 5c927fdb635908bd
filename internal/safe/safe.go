// Package safe keeps a bug in one conversation from ending the process.
package safe

import (
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
)

// Call runs fn, and turns a panic into an error with its stack.
func Call(fn func() error) (err error) {
	defer func() {
		if caught := recover(); caught != nil {
			err = Panic(caught)
		}
	}()
	return fn()
}

// Panic makes an error of what recover gave. Call it where that was recovered, for the stack.
func Panic(caught any) error { return &panicError{caught, debug.Stack()} }

type panicError struct {
	caught any
	stack  []byte
}

func (p *panicError) Error() string { return fmt.Sprintf("panic: %v\n%s", p.caught, p.stack) }

// LogValue shows the value only if it is the runtime's own, since any other may hold a customer's text.
func (p *panicError) LogValue() slog.Value {
	if _, ok := p.caught.(runtime.Error); ok {
		return slog.StringValue(p.Error())
	}
	return slog.StringValue(fmt.Sprintf("panic: a %T\n%s", p.caught, p.stack))
}
