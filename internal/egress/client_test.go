package egress

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serveNobody(t *testing.T) string {
	t.Helper()
	return serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a refused server was reached") })
}

func get(ctx context.Context, client *http.Client, url string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	resp, err := client.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	return string(body), err
}

func wantRefused(t *testing.T, err error, address string) {
	t.Helper()
	if refused, ok := errors.AsType[*RefusedError](err); !ok || refused.Address != address {
		t.Errorf("got error %v, want a refusal of %s", err, address)
	}
}

func TestPrivateAddressIsRefusedAtDial(t *testing.T) {
	t.Parallel()
	url := serveNobody(t)
	for _, url := range []string{url, strings.Replace(url, "http:", "https:", 1)} {
		_, err := get(t.Context(), New(nil).Client(), url)
		wantRefused(t, err, "127.0.0.1")
	}
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	elsewhere := serveNobody(t) + "/mcp"
	redirects := map[string]string{"/moved": "/here", "/loop": "/loop", "/away": elsewhere + "?key=1"}
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if target, ok := redirects[r.URL.Path]; ok {
			http.Redirect(w, r, target, http.StatusTemporaryRedirect)
			return
		}
		_, _ = io.WriteString(w, r.URL.Path)
	})
	for _, client := range []*http.Client{New(loopback).Client(), Trusted()} {
		if body, err := get(t.Context(), client, url+"/moved"); err != nil || body != "/here" {
			t.Errorf("same origin: got %q, %v", body, err)
		}
		_, err := get(t.Context(), client, url+"/away")
		wantRefused(t, err, elsewhere)
		_, err = get(t.Context(), client, url+"/loop")
		wantRefused(t, err, url+"/loop")
	}
}

func TestSizeLimits(t *testing.T) {
	t.Parallel()
	const limit = 1000
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/fits":
			_, _ = w.Write(make([]byte, limit))
		case "/compressed":
			w.Header().Set("Content-Encoding", "gzip")
			zw := gzip.NewWriter(w)
			_, _ = zw.Write(make([]byte, limit+1))
			_ = zw.Close()
		case "/header":
			w.Header().Set("Padding", strings.Repeat("x", 2*maxHeaderBytes))
		}
	})
	client := Trusted()
	client.Transport.(*boundedTransport).maxBodyBytes = limit
	for path, want := range map[string]string{"/fits": "", "/compressed": "limit of 1000 bytes", "/header": "headers exceeded"} {
		_, err := get(t.Context(), client, url+path)
		wantError(t, err, want)
	}
}

func TestEndlessResponseTimesOut(t *testing.T) {
	t.Parallel()
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	client := Trusted()
	client.Transport.(*boundedTransport).maxDuration = 50 * time.Millisecond
	if _, err := get(t.Context(), client, url); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got error %v, want a deadline", err)
	}
}
