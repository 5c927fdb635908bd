// Package terminal lets a person chat with the sandbox as its customer, and shows
// what the agent did to answer.
package terminal

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/sandbox"
)

const (
	// maxMessageChars is WhatsApp's limit.
	maxMessageChars = 4096
	maxLineBytes    = 1 << 20
)

var prompt = span{cyan, "you › "}

type chat struct {
	*screen
	sandbox *sandbox.Sandbox
	// options are those of the last answer, as they were numbered.
	options []sandbox.Option
}

// Run starts a sandbox and answers each line of in, until in or ctx ends.
func Run(ctx context.Context, options sandbox.Options, in io.Reader, out io.Writer) (err error) {
	c := &chat{screen: newScreen(out)}
	erase := c.status("Starting… (a first run may download PostgreSQL)")
	c.sandbox, err = sandbox.Start(ctx, options)
	erase()
	if err == nil {
		c.welcome(options)
		err = c.converse(ctx, in)
		defer c.status("Stopping…")()
		defer func() { err = errors.Join(err, c.sandbox.Close()) }()
	}
	if ctx.Err() != nil { // Ctrl-C is a way to leave
		return nil
	}
	return err
}

func (c *chat) converse(ctx context.Context, in io.Reader) error {
	_, typed := terminalOf(in)
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, maxLineBytes)
	for {
		if typed {
			c.write(prompt)
		}
		if !scan(ctx, scanner) {
			if typed {
				c.line()
			}
			if ctx.Err() == nil && scanner.Err() != nil {
				return fmt.Errorf("read a line of at most %d bytes: %w", maxLineBytes, scanner.Err())
			}
			return nil
		}
		line := strings.TrimSpace(strings.ToValidUTF8(scanner.Text(), "\uFFFD"))
		switch length := utf8.RuneCountInString(line); {
		case length == 0:
			continue
		case length > maxMessageChars:
			c.notice(fmt.Sprintf("Not sent: %d characters, and WhatsApp's limit is %d.", length, maxMessageChars))
			continue
		case line == "/quit", line == "quit", line == "exit":
			return nil
		case !typed:
			c.line(prompt, span{bold, line})
		}
		if err := c.send(ctx, line); err != nil {
			return err
		}
	}
}

// scan gives up when ctx ends, since a read from a terminal cannot be interrupted.
func scan(ctx context.Context, scanner *bufio.Scanner) bool {
	scanned := make(chan bool, 1)
	go func() { scanned <- scanner.Scan() }()
	select {
	case ok := <-scanned:
		return ok
	case <-ctx.Done():
		return false
	}
}

func (c *chat) send(ctx context.Context, line string) error {
	send := func() (sandbox.Answer, error) { return c.sandbox.Say(ctx, line) }
	if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(c.options) {
		option := c.options[n-1]
		c.line(span{faint, "      tapped “" + option.Title + "”"})
		send = func() (sandbox.Answer, error) { return c.sandbox.Tap(ctx, option) }
	}
	c.line()
	erase := c.status("  typing…")
	answer, err := send()
	erase()
	if err != nil {
		return err
	}
	c.show(answer)
	c.line()
	return nil
}

func (c *chat) show(answer sandbox.Answer) {
	c.options = nil
	for _, trace := range answer.Turns {
		for _, step := range trace.Steps {
			for _, call := range step.Calls {
				c.call(call)
			}
		}
		for _, message := range trace.Messages {
			if message.State.Abandoned() {
				c.notice("A " + message.Element.Type + " message was not sent: " + cmp.Or(message.Error, string(message.State)))
				continue
			}
			c.bubble(layOut(*message.Element, len(c.options)+1))
			c.options = append(c.options, sandbox.OptionsOf(*message.Element)...)
		}
		c.costs(trace)
	}
	if c.options != nil {
		c.line(span{cyan, "  Type a number to tap an option."})
	}
	if conversation := answer.Conversation; conversation.Status == inbox.Waiting {
		why := conversation.ReasonDetail
		if conversation.Reason == inbox.ReasonTool {
			why += " asked for one"
		}
		c.notice(fmt.Sprintf("The conversation is waiting for a person (%s): %s", conversation.Reason, why))
		c.notice("Nobody attends in this demo, so your next message hands it back to the agent.")
	}
}

func (c *chat) notice(text string) { c.paragraph(span{yellow, "  ! "}, span{yellow, text}) }
