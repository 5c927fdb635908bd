package mcpclient

import (
	"bufio"
	"bytes"
	"strconv"
	"time"
)

// lineReader splits at LF, CRLF or CR, and never waits for a byte after the line.
type lineReader struct {
	r       *bufio.Reader
	line    []byte
	afterCR bool
}

// readLine's result is valid until the next call. With an error it is the
// unfinished last line.
func (l *lineReader) readLine() ([]byte, error) {
	l.line = l.line[:0]
	for {
		if _, err := l.r.Peek(1); err != nil {
			return l.line, err
		}
		chunk, _ := l.r.Peek(l.r.Buffered())
		restOfCRLF := l.afterCR && chunk[0] == '\n'
		l.afterCR = false
		if restOfCRLF {
			_, _ = l.r.Discard(1)
			continue
		}
		end := bytes.IndexAny(chunk, "\r\n")
		if end < 0 {
			l.line = append(l.line, chunk...)
			_, _ = l.r.Discard(len(chunk))
			continue
		}
		l.line, l.afterCR = append(l.line, chunk[:end]...), chunk[end] == '\r'
		_, _ = l.r.Discard(end + 1)
		return l.line, nil
	}
}

// eventReader reads server-sent events, and remembers how to resume them.
type eventReader struct {
	lineReader
	lastID string
	retry  time.Duration
}

// next returns the next event that has data. With an error it returns what
// there was of an unfinished one, whose id does not count as received.
func (e *eventReader) next() (name string, data []byte, err error) {
	id := e.lastID
	for err == nil {
		var line []byte
		if line, err = e.readLine(); len(line) == 0 && err == nil {
			e.lastID = id
			if len(data) > 1 {
				break
			}
			name, data = "", nil
			continue
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			data = append(append(data, value...), '\n')
		case "event":
			name = string(value)
		case "id":
			id = string(value)
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				e.retry = time.Duration(ms) * time.Millisecond
			}
		}
	}
	return name, bytes.TrimSuffix(data, []byte("\n")), err
}
