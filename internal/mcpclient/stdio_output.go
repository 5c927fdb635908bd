package mcpclient

import (
	"bufio"
	"errors"
	"regexp"
	"slices"
	"sync"
)

// readBoundedLine reads a whole line, but of one over the limit it keeps only
// the two ends.
func readBoundedLine(r *bufio.Reader, limit int64) (line []byte, whole bool, err error) {
	const keep = 128
	whole = true
	for {
		chunk, err := r.ReadSlice('\n')
		line = append(line, chunk...)
		if whole = whole && int64(len(line)) <= limit; !whole && len(line) > 2*keep {
			line = append(line[:keep], line[len(line)-keep:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, whole, err
		}
	}
}

// outlineID finds the id in the two ends of an oversized reply, or returns 0.
func outlineID(ends []byte) int64 {
	match := idAtEitherEnd.FindSubmatch(ends)
	if match == nil {
		return 0
	}
	return (&message{ID: slices.Concat(match[1], match[2])}).replyID()
}

var idAtEitherEnd = regexp.MustCompile(`^\{[^{]*"id":\s*"?(\d+)|"id":\s*"?(\d+)[^{}]*\}\s*$`)

// tail keeps the end of what is written to it.
type tail struct {
	mu  sync.Mutex
	buf []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.buf = append(t.buf, p...)
	t.buf = t.buf[max(0, len(t.buf)-maxCapturedBytes):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.buf)
}
