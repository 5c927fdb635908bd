package bench

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strconv"
)

// wire is one HTTP/1.1 connection. It knows only bodies of a stated length, which is all
// that Prosa sends. net/http would take CPU from the processes being measured.
type wire struct {
	net.Conn
	in               *bufio.Reader
	first, body, out []byte
}

func newWire(conn net.Conn) *wire { return &wire{Conn: conn, in: bufio.NewReader(conn)} }

// read takes a request or a response, and gives its path or its status. Both that and the
// body last until the next read.
func (w *wire) read() (pathOrStatus []byte, err error) {
	line, err := w.in.ReadSlice('\n')
	w.first = append(w.first[:0], line...)
	var length int
	for err == nil && len(line) > len("\r\n") {
		line, err = w.in.ReadSlice('\n')
		if value, found := bytes.CutPrefix(line, []byte("Content-Length:")); found {
			length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		} else if bytes.HasPrefix(line, []byte("Transfer-Encoding:")) {
			err = errors.New("a body came without its length")
		}
	}
	if err != nil {
		return nil, err
	}
	w.body = slices.Grow(w.body[:0], length)[:length]
	_, err = io.ReadFull(w.in, w.body)
	_, rest, _ := bytes.Cut(w.first, []byte(" "))
	pathOrStatus, _, _ = bytes.Cut(rest, []byte(" "))
	return pathOrStatus, err
}

// write sends a JSON body after head, which is a first line and any headers.
func (w *wire) write(head string, body []byte) error {
	w.out = append(append(w.out[:0], head...), "\r\nContent-Type: application/json\r\nContent-Length: "...)
	w.out = append(append(strconv.AppendInt(w.out, int64(len(body)), 10), "\r\n\r\n"...), body...)
	_, err := w.Write(w.out)
	return err
}

// serve answers requests until the listener is closed. answer appends a body to out, or nothing for a 202.
func serve(listener net.Listener, answer func(out []byte, path string, body []byte) []byte) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			var out []byte
			for w := newWire(conn); ; {
				path, err := w.read()
				if err != nil {
					return
				}
				head := "HTTP/1.1 200 OK"
				if out = answer(out[:0], string(path), w.body); len(out) == 0 {
					head = "HTTP/1.1 202 Accepted"
				}
				if w.write(head, out) != nil {
					return
				}
			}
		}()
	}
}

// poster posts to one address over connections that it keeps.
type poster struct {
	addr string
	idle chan *wire
}

func (p *poster) post(ctx context.Context, path, header string, body []byte) error {
	var w *wire
	select {
	case w = <-p.idle:
	default:
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", p.addr)
		if err != nil {
			return err
		}
		w = newWire(conn)
	}
	defer context.AfterFunc(ctx, func() { w.Close() })()
	var status []byte
	err := w.write("POST "+path+" HTTP/1.1\r\nHost: "+p.addr+"\r\n"+header, body)
	if err == nil {
		status, err = w.read()
	}
	if err == nil && string(status) != "200" {
		err = errors.New(string(status) + " " + string(w.body))
	}
	if err != nil {
		w.Close()
		return err
	}
	select {
	case p.idle <- w:
	default:
		w.Close()
	}
	return nil
}

// hangUp closes the idle connections, as the server would after a while.
func (p *poster) hangUp() {
	for {
		select {
		case w := <-p.idle:
			w.Close()
		default:
			return
		}
	}
}
