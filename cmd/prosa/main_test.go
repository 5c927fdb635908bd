package main

import (
	"strings"
	"testing"
)

func TestUsage(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		args, want string
		exitCode   int
	}{
		{"", "Usage: prosa COMMAND", 0},
		{"--help", "Usage: prosa COMMAND", 0},
		{"help demo", "-port", 0},
		{"serve -h", "PROSA_SECRET_KEY", 0},
		{"dmeo", `no command "dmeo"`, exitUsage},
		{"demo -colour", "-colour", exitUsage},
		{"serve now", `unexpected argument "now"`, exitUsage},
	} {
		var stdout, stderr strings.Builder
		exitCode := run(strings.Fields(test.args), &stdout, &stderr)
		got := stdout.String()
		if test.exitCode != 0 {
			got = stderr.String()
		}
		if exitCode != test.exitCode || !strings.Contains(got, test.want) {
			t.Errorf("prosa %s: exit code %d and %q, want %d and %q", test.args, exitCode, got, test.exitCode, test.want)
		}
	}
}
