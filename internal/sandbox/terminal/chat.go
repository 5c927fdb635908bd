// Package terminal lets a person chat with the sandbox as its customer, and shows
// what the agent did to answer.
package terminal

import (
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
		defer c.status("Stopping… (Ctrl-C again leaves at once)")()
		defer func() { err = errors.Join(err, c.sandbox.Close()) }()
	}
	if ctx.Err() != nil { // Ctrl-C is a way to leave
		return nil
	}
	return err
}

func (c *chat) converse(ctx context.Context, in io.Reader) error {
	next := c.piped(in)
	if fd, ok := terminalOf(in); ok && c.live {
		next = c.typed(in, fd)
	}
	for {
		line, err := next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line = strings.TrimSpace(strings.ToValidUTF8(line, "\uFFFD"))
		switch length := utf8.RuneCountInString(line); {
		case length == 0:
			continue
		case length > sandbox.MaxMessageChars:
			c.notice(fmt.Sprintf("Not sent: %d characters, and WhatsApp's limit is %d.", length, sandbox.MaxMessageChars))
			continue
		case line == "/quit", line == "quit", line == "exit":
			return nil
		}
		if err := c.send(ctx, line); err != nil {
			return err
		}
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
			if message.State == inbox.Note {
				c.notice("A note for the staff: " + message.Text())
				continue
			}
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
		c.notice("Answer it in the panel. Your next message here hands it back to the agent.")
	}
}

func (c *chat) notice(text string) { c.paragraph(span{yellow, "  ! "}, span{yellow, text}) }
