//go:build unix

package localpg_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/localpg"
)

// TestMain doubles as a parent process for the tests to kill.
func TestMain(m *testing.M) {
	dir, isParent := os.LookupEnv("LOCALPG_TEST_PARENT")
	if !isParent {
		os.Exit(m.Run())
	}
	start := localpg.StartTemp
	if dir != "" {
		start = func(ctx context.Context) (*localpg.Server, error) { return localpg.Start(ctx, dir) }
	}
	server, err := start(context.Background())
	if err != nil {
		panic(err)
	}
	fmt.Println(server.URL())
	_, _ = io.Copy(io.Discard, os.Stdin)
}

// startParent starts a server in another process: in dir, or else a temporary one under tmp.
func startParent(t *testing.T, dir, tmp string) (url string, kill func()) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "LOCALPG_TEST_PARENT="+dir, "TMPDIR="+tmp)
	cmd.Stderr = os.Stderr
	_, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	url, err = bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(url), func() {
		check(t, cmd.Process.Kill())
		_ = cmd.Wait()
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, dir string) *localpg.Server {
	t.Helper()
	server, err := localpg.Start(t.Context(), dir)
	check(t, err)
	t.Cleanup(func() { _ = server.Stop() })
	return server
}

// query returns the first value of the last statement's result.
func query(t *testing.T, url, sql string) string {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	defer conn.Close(t.Context())
	results, err := conn.PgConn().Exec(t.Context(), sql).ReadAll()
	check(t, err)
	return string(results[len(results)-1].Rows[0][0])
}

func writeNote(t *testing.T, url string) {
	t.Helper()
	query(t, url, "CREATE TABLE notes AS SELECT 'AÇÃO' AS note; TABLE notes")
}

func wantNote(t *testing.T, url string) {
	t.Helper()
	if got := query(t, url, "SELECT lower(note) FROM notes"); got != "ação" {
		t.Errorf("got note %q", got)
	}
}

func waitUntilGone(t *testing.T, pattern string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		left, err := filepath.Glob(pattern)
		check(t, err)
		if len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("still there: %v", left)
		}
	}
}

func TestDataIsPrivateAndKeptBetweenRuns(t *testing.T) {
	t.Parallel()
	// Like /root, this directory is closed to other users.
	closed := t.TempDir()
	check(t, os.Chmod(closed, 0o700))
	dir := filepath.Join(closed, "my data")
	first := start(t, dir)
	writeNote(t, first.URL())

	config, err := pgx.ParseConfig(first.URL())
	check(t, err)
	config.Password = "postgres"
	if _, err := pgx.ConnectConfig(t.Context(), config); err == nil {
		t.Error("a wrong password was accepted")
	}
	if _, err := localpg.Start(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "another process is using") {
		t.Errorf("second start: got %v", err)
	}

	check(t, first.Stop())
	check(t, first.Stop())
	wantNote(t, start(t, dir).URL())
}

func TestServerStopsWhenParentIsKilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	url, kill := startParent(t, dir, "")
	writeNote(t, url)
	kill()
	waitUntilGone(t, filepath.Join(dir, "postgres", "postmaster.pid"))

	// This time the next run does not wait for the last one's server to stop.
	_, kill = startParent(t, dir, "")
	kill()
	wantNote(t, start(t, dir).URL())
}

func TestTempDataIsDeletedWhenParentIsKilled(t *testing.T) {
	t.Parallel()
	tmp := t.TempDir()
	url, kill := startParent(t, "", tmp)
	if got := query(t, url, "SHOW fsync"); got != "off" {
		t.Errorf("fsync is %s", got)
	}
	kill()
	waitUntilGone(t, filepath.Join(tmp, "*"))
}

func TestRecoversAfterCrash(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	crashed := start(t, dir)
	writeNote(t, crashed.URL())
	pid, err := strconv.Atoi(query(t, crashed.URL(), `SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)`))
	check(t, err)
	check(t, syscall.Kill(pid, syscall.SIGKILL))
	if crashed.Stop() == nil {
		t.Error("Stop did not report the crash")
	}
	wantNote(t, start(t, dir).URL())
}

func TestStopsServerLeftByEarlierRun(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeNote(t, start(t, dir).URL())
	// A running server with no lock is what is left when parent and watchdog are both killed.
	check(t, os.Remove(filepath.Join(dir, "postgres.lock")))
	wantNote(t, start(t, dir).URL())
}

func TestDefaultDir(t *testing.T) {
	t.Setenv("HOME", "/home/ana")
	for xdg, want := range map[string]string{"": "/home/ana/.local/share/prosa", "/data": "/data/prosa"} {
		t.Setenv("XDG_DATA_HOME", xdg)
		if got, err := localpg.DefaultDir("prosa"); err != nil || got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
