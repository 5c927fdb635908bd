//go:build unix

package apptest

import "syscall"

// Freeze suspends the process, with its connections open, for what the database
// takes to be a minute. It must be the only worker so far.
func (p *Process) Freeze() (thaw func()) {
	t := p.app.t
	t.Helper()
	must(t, p.process.Signal(syscall.SIGSTOP))
	p.app.Exec(`UPDATE workers SET seen_at = seen_at - interval '1 minute'`)
	return func() { must(t, p.process.Signal(syscall.SIGCONT)) }
}

// Stop sends SIGTERM, and wants a clean exit.
func (p *Process) Stop() {
	p.app.t.Helper()
	must(p.app.t, p.process.Signal(syscall.SIGTERM))
	must(p.app.t, p.wait())
}
