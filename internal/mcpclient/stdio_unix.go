//go:build unix

package mcpclient

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup lets killGroup reach the children of launchers such as npx.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
