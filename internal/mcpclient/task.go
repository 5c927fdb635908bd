package mcpclient

import (
	"context"
	"encoding/json/v2"
)

// awaitTask gives the result of a call that was answered with a task (revision
// 2025-11-25). The server holds tasks/result open until the task ends, so the
// call's own time-out bounds the wait. An answer that is no task is the result.
func (c *Client) awaitTask(ctx context.Context, s *session, answer []byte) ([]byte, *Error) {
	var created struct {
		Task struct {
			ID text `json:"taskId"`
		} `json:"task"`
	}
	if json.Unmarshal(answer, &created, lenient) != nil || created.Task.ID == "" {
		return answer, nil
	}
	result, err := c.send(ctx, s, &request{method: "tasks/result", params: appendString([]byte(`"taskId":`), string(created.Task.ID))})
	if err != nil {
		err.Sent = true // the task was started
	}
	return result, err
}
