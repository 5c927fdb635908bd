package terminal

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/term"

	"github.com/prosahq/prosa/internal/plain"
)

const maxLineBytes = 1 << 20

var prompt = span{cyan, "you › "}

// input gives the customer's next line, or io.EOF.
type input func(context.Context) (string, error)

// typed reads a terminal, with editing and history. Ctrl-C and Ctrl-D end it.
func (s *screen) typed(in io.Reader, fd int) input {
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, s.out}, s.paint(prompt))
	return func(ctx context.Context) (string, error) {
		before, err := term.MakeRaw(fd)
		if err != nil {
			return "", err
		}
		if columns, rows, _ := term.GetSize(fd); columns > 0 {
			_ = editor.SetSize(columns, rows) // a write that fails will fail again below
		}
		line, err := until(ctx, editor.ReadLine)
		restored := term.Restore(fd, before)
		if err != nil {
			s.line()
			return "", err
		}
		return line, restored
	}
}

// piped reads lines as they come, and echoes each so that the output reads as a chat.
func (s *screen) piped(in io.Reader) input {
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxLineBytes)
	scan := func() (string, error) {
		switch {
		case scanner.Scan():
			return scanner.Text(), nil
		case errors.Is(scanner.Err(), bufio.ErrTooLong):
			return "", fmt.Errorf("a line of the input is longer than %d bytes", maxLineBytes)
		}
		return "", cmp.Or(scanner.Err(), io.EOF)
	}
	return func(ctx context.Context) (string, error) {
		line, err := until(ctx, scan)
		if line != "" {
			s.line(prompt, span{bold, plain.Clip(line, maxShown)})
		}
		return line, err
	}
}

// until abandons read when ctx ends, since a read of standard input cannot be interrupted.
func until(ctx context.Context, read func() (string, error)) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
