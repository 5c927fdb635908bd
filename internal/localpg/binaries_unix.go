//go:build unix

package localpg

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	postgres "github.com/fergusstrange/embedded-postgres/v2"
)

const oldestMajor, newestMajor = 15, 18

var downloads = map[int]postgres.PostgresVersion{15: postgres.V15, 16: postgres.V16, 17: postgres.V17, 18: postgres.V18}

// installPatterns are where packages put a server that is not on PATH.
var installPatterns = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

// Program returns the path of one of PostgreSQL's programs, such as pg_dump, of the version that [StartTemp] runs.
func Program(ctx context.Context, name string) (string, error) {
	dir, err := binaries(ctx, 0)
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err != nil {
		return "", fmt.Errorf("install PostgreSQL with its client programs: %w", err)
	}
	return path, nil
}

// binaries returns a directory with the programs of that major version of
// PostgreSQL, or of any supported version when major is zero.
func binaries(ctx context.Context, major int) (string, error) {
	for _, dir := range installedDirs() {
		// One that cannot be run, as when it lies in root's home, is passed over.
		out, _ := command(ctx, filepath.Join(dir, "postgres"), "--version").Output()
		var found int
		_, _ = fmt.Sscanf(string(out), "postgres (PostgreSQL) %d", &found)
		if found >= oldestMajor && (major == 0 || major == found) {
			return dir, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	major = cmp.Or(major, newestMajor)
	dir, err := download(ctx, major)
	if err != nil {
		return "", fmt.Errorf("PostgreSQL %d is not installed and could not be downloaded (install it and put it on PATH): %w", major, err)
	}
	return dir, nil
}

// installedDirs lists PATH's choice first, and then newer before older.
func installedDirs() []string {
	var dirs []string
	if program, err := exec.LookPath("postgres"); err == nil {
		if program, err = filepath.EvalSymlinks(program); err == nil {
			dirs = append(dirs, filepath.Dir(program))
		}
	}
	for _, pattern := range installPatterns {
		matches, _ := filepath.Glob(pattern)
		slices.Reverse(matches)
		dirs = append(dirs, matches...)
	}
	return dirs
}

// download fetches a build whose checksum embedded-postgres pins, once per user.
func download(ctx context.Context, major int) (string, error) {
	version, ok := downloads[major]
	if !ok {
		return "", errors.New("there is no build of that version")
	}
	slog.InfoContext(ctx, "PostgreSQL is not installed; using a download, which takes a while the first time", "version", major)
	var provider postgres.DownloadProvider
	if isRoot() {
		provider.CacheDir = "/var/cache/prosa-postgres" // root's own cache is closed to nobody
	}
	install, err := provider.Acquire(ctx, postgres.BinaryRequest{Version: version, GOOS: runtime.GOOS, GOARCH: runtime.GOARCH})
	if err != nil {
		return "", err
	}
	if isRoot() {
		err = errors.Join(os.Chmod(provider.CacheDir, 0o755), os.Chmod(filepath.Dir(install.Dir), 0o755))
	}
	return filepath.Join(install.Dir, "bin"), errors.Join(err, install.Release())
}
