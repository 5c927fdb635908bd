//go:build unix

package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// watchdogScript signals server $1 with $2 when its input closes, which the
// kernel sees to even if we are killed. It then deletes directory $3, if given.
const watchdogScript = `
read -r _
kill -"$2" "$1"
[ -n "$3" ] || exit
for _ in 1 2 3 4 5 6 7 8 9 10; do
	[ -e "$3/postgres/postmaster.pid" ] && sleep 0.2
done
rm -rf "$3"`

// process is one launch of the server.
type process struct {
	url     string
	logFile string
	cmd     *exec.Cmd
	signal  syscall.Signal // asks for a shutdown
	exited  chan struct{}
	exitErr error // set before exited is closed
}

func (c *cluster) launch(ctx context.Context, bin string) (*process, error) {
	port, err := FreePort(ctx)
	if err != nil {
		return nil, err
	}
	p := &process{
		url:     c.url("127.0.0.1:" + port),
		logFile: filepath.Join(c.dir, "postgres.log"),
		cmd:     command(context.WithoutCancel(ctx), filepath.Join(bin, "postgres"), "-h", "127.0.0.1", "-p", port, "-k", ""),
		signal:  syscall.SIGINT,
		exited:  make(chan struct{}),
	}
	var remove string
	if c.temp {
		p.signal, remove = syscall.SIGQUIT, c.dir // no last checkpoint
	}
	for name, value := range c.settings() {
		p.cmd.Args = append(p.cmd.Args, "-c", name+"="+value)
	}
	defer closeFiles(p.cmd)
	if err := addPath(p.cmd, "-D", c.dataDir()); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(p.logFile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p.cmd.Stderr = log
	p.cmd.SysProcAttr.Setpgid = true // Ctrl-C must reach our process first
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}

	dismiss, err := p.watch(ctx, remove)
	if err != nil {
		_ = p.cmd.Process.Signal(p.signal)
		_ = p.cmd.Wait()
		return nil, fmt.Errorf("start watchdog: %w", err)
	}
	go func() {
		p.exitErr = p.cmd.Wait()
		dismiss()
		close(p.exited)
	}()
	return p, nil
}

// watch starts the watchdog. Dismiss it as soon as the server has exited, or it
// could signal whichever process gets that id next.
func (p *process) watch(ctx context.Context, remove string) (dismiss func(), err error) {
	cmd := exec.CommandContext(context.WithoutCancel(ctx), "/bin/sh", "-c", watchdogScript, "prosa-watchdog",
		strconv.Itoa(p.cmd.Process.Pid), strconv.Itoa(int(p.signal)), remove)
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := cmd.StdinPipe(); err != nil { // cmd holds our end open until Wait
		return nil, err
	}
	return func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}, cmd.Start()
}

func (p *process) waitReady(ctx context.Context) error {
	for {
		err := ping(ctx, p.url)
		if err == nil || wrongPassword(err) {
			return err
		}
		select {
		case <-p.exited:
			log, _ := os.ReadFile(p.logFile)
			return fmt.Errorf("the server exited:\n%s", log)
		case <-ctx.Done():
			return fmt.Errorf("wait for the server, whose log is %s: %w", p.logFile, ctx.Err())
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func wrongPassword(err error) bool {
	pgErr, ok := errors.AsType[*pgconn.PgError](err)
	return ok && pgErr.Code == "28P01"
}

func (p *process) stop() error {
	_ = p.cmd.Process.Signal(p.signal) // if it is gone already, exitErr says why
	<-p.exited
	if p.exitErr != nil {
		return fmt.Errorf("stop PostgreSQL, whose log is %s: %w", p.logFile, p.exitErr)
	}
	return nil
}
