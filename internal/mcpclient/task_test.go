package mcpclient

import (
	"testing"
)

func TestToolThatRunsOnlyAsATask(t *testing.T) {
	t.Parallel()
	call := Call{Tool: &Tool{Name: "research", Task: true}}
	started := answer(`{"task":{"taskId":"t1","status":"working"}}`)

	wantText(t, newPeer(t, map[string]handler{"tools/call": started, "tasks/result": paid}).connect(t, Config{}), call, "paid")
	wantText(t, newPeer(t, map[string]handler{"tools/call": paid}).connect(t, Config{}), call, "paid")

	_, err := newPeer(t, map[string]handler{"tools/call": started, "tasks/result": refuse(200, -32602, "no such task")}).connect(t, Config{}).CallTool(t.Context(), call)
	_ = wantError(t, err, StepCall, true, "no such task")
}
