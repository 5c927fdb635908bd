//go:build unix

package localpg

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// nobody is the user and group that stand in for root, as whom PostgreSQL
// refuses to run.
const nobody = 65534

func isRoot() bool { return os.Geteuid() == 0 }

// command prepares one of PostgreSQL's programs. It sees none of our
// environment's secrets or PG* variables, and writes its messages in English.
func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if isRoot() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// addPath gives cmd a file or directory as the value of flag. Under root on
// Linux it goes as an open descriptor, so it may lie under a directory that
// only root can enter, such as /root. Call closeFiles once cmd has started.
func addPath(cmd *exec.Cmd, flag, path string) error {
	if isRoot() {
		if err := os.Chown(path, nobody, nobody); err != nil {
			return err
		}
	}
	if isRoot() && runtime.GOOS == "linux" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		path = fmt.Sprintf("/proc/self/fd/%d", 3+len(cmd.ExtraFiles))
		cmd.ExtraFiles = append(cmd.ExtraFiles, file)
	}
	cmd.Args = append(cmd.Args, flag, path)
	return nil
}

func closeFiles(cmd *exec.Cmd) {
	for _, file := range cmd.ExtraFiles {
		_ = file.Close()
	}
}
