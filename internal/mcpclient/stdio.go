package mcpclient

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// exitGrace is how long a server gets to leave once its input is closed, and
// how long its pipes may outlive it.
const exitGrace = 500 * time.Millisecond

// Command is a server that speaks over its standard input and output. It starts
// when first needed, and again after it exits.
type Command struct {
	// Path is the program. A bare name is looked up in this process's PATH.
	Path string
	Args []string
	// Env is the whole environment: nothing is inherited. Its values are
	// treated as secrets.
	Env map[string]string
	// Dir is the working directory. Empty means this process's.
	Dir string
}

// process is the stdio transport.
type process struct {
	client *Client
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stderr tail
	// lines is unbuffered, so a message that was not taken was not sent.
	lines chan []byte
	// exited is closed when the process has ended, and done once its output
	// has been read too.
	exited, done chan struct{}

	mu      sync.Mutex
	waiting map[int64]chan outcome
}

type outcome struct {
	reply *message
	line  []byte
	err   *Error
}

func startProcess(c *Client) (link, *Error) {
	spec := c.cfg.Command
	p := &process{
		client:  c,
		cmd:     exec.Command(spec.Path, spec.Args...), //nolint:gosec,noctx // the operator's own command, ended by close
		lines:   make(chan []byte),
		exited:  make(chan struct{}),
		done:    make(chan struct{}),
		waiting: map[int64]chan outcome{},
	}
	p.cmd.Env = []string{} // nil would inherit ours
	for name, value := range spec.Env {
		p.cmd.Env = append(p.cmd.Env, name+"="+value)
	}
	stdout, feed := io.Pipe()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = spec.Dir, feed, &p.stderr, exitGrace
	ownGroup(p.cmd)
	var err error
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, &Error{Step: StepConnect, Message: "cannot start the server: " + err.Error(), cause: err}
	}
	go func() {
		_ = p.cmd.Wait()
		killGroup(p.cmd.Process) // whatever it left behind
		close(p.exited)
		_ = feed.Close()
	}()
	go p.read(stdout)
	go p.write()
	return p, nil
}

func (p *process) send(ctx context.Context, out *outgoing) (*message, *Error) {
	began := time.Now()
	got := p.exchange(ctx, out)
	if recorder := p.client.cfg.Recorder; recorder != nil {
		_, _ = recorder.add(p.client.secrets, Exchange{Target: "stdio"}, out, began, got.err).Write(got.line)
	}
	return got.reply, got.err
}

func (p *process) exchange(ctx context.Context, out *outgoing) outcome {
	select {
	case <-p.exited:
		return outcome{err: p.exitError(false)}
	default:
	}
	answer := make(chan outcome, 1)
	if out.id != 0 {
		p.mu.Lock()
		p.waiting[out.id] = answer
		p.mu.Unlock()
		defer p.take(out.id)
	}
	select {
	case p.lines <- out.body:
	case <-p.exited:
		return outcome{err: p.exitError(false)}
	case <-ctx.Done():
		return outcome{err: interrupted(ctx, false)}
	}
	if out.id == 0 {
		return outcome{}
	}
	select {
	case got := <-answer:
		return got
	case <-p.done:
		if len(answer) > 0 {
			return <-answer
		}
		return outcome{err: p.exitError(true)}
	case <-ctx.Done():
		return outcome{err: interrupted(ctx, true)}
	}
}

// take removes the waiter for a reply and returns it, or nil. A reply whose id
// is unknown (0) can only be told to be for a request that is alone.
func (p *process) take(id int64) chan outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	if id == 0 && len(p.waiting) == 1 {
		for id = range p.waiting {
			break
		}
	}
	answer := p.waiting[id]
	delete(p.waiting, id)
	return answer
}

func (p *process) write() {
	for {
		select {
		case line := <-p.lines:
			if _, err := p.stdin.Write(append(line[:len(line):len(line)], '\n')); err != nil {
				p.close()
				return
			}
		case <-p.exited:
			return
		}
	}
}

func (p *process) read(stdout io.Reader) {
	defer close(p.done)
	r := bufio.NewReaderSize(stdout, 64<<10)
	limit := p.client.cfg.MaxResponseBytes
	for {
		line, whole, err := readBoundedLine(r, limit)
		if !whole {
			p.deliver(outlineID(line), outcome{err: tooLarge(limit)})
		} else if m, bad := parseMessage(line); bad == nil { // anything else is a stray log line
			p.handle(m, line)
		}
		if err != nil {
			return
		}
	}
}

func (p *process) handle(m *message, line []byte) {
	switch {
	case m.isRequest():
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), courtesyTimeout)
			defer cancel()
			_, _ = p.send(ctx, &outgoing{body: m.response()})
		}()
	case m.isReply() && m.replyID() != 0:
		p.deliver(m.replyID(), outcome{reply: m, line: line})
	}
}

func (p *process) deliver(id int64, got outcome) {
	if answer := p.take(id); answer != nil {
		answer <- got
	}
}

func (p *process) exitError(sent bool) *Error {
	return &Error{
		Message:     fmt.Sprintf("the server ended (%s)%s", p.cmd.ProcessState, p.lastWords()),
		Sent:        sent,
		sessionGone: true,
	}
}

// lastWords is the end of the server's stderr, to append to a message.
func (p *process) lastWords() string {
	const shown = 1000
	words := strings.TrimSpace(p.client.secrets.mask(p.stderr.String()))
	if words == "" {
		return ""
	}
	return "; stderr: " + strings.ToValidUTF8(words[max(0, len(words)-shown):], "")
}

func (p *process) close() {
	_ = p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(exitGrace):
		killGroup(p.cmd.Process)
		<-p.exited
	}
}
