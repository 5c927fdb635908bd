package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func ask(method, target, accept string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(method, target, nil), httptest.NewRecorder()
	request.Header.Set("Accept", accept)
	request.Header.Set("Accept-Encoding", "gzip")
	Handler(http.NotFound)(reply, request)
	return reply
}

func TestScreensGetThePage(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"/", "/inbox/42", "/settings/webhooks", "/api-keys"} {
		reply := ask(http.MethodGet, target, "text/html")
		header := reply.Header()
		if reply.Code != http.StatusOK || !strings.HasPrefix(header.Get("Content-Type"), "text/html") ||
			header.Get("Cache-Control") != "no-cache" || !strings.Contains(header.Get("Content-Security-Policy"), "script-src 'self';") {
			t.Errorf("%s: %d %v", target, reply.Code, header)
		}
	}
}

func TestOtherAddressesAreNotSwallowed(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"/api", "/api/v1/x", "/docs/x", "/webhooks/x", "/oauth/x", "/schemas/x", "/assets", "/assets/gone.js"} {
		if reply := ask(http.MethodGet, target, "text/html"); reply.Code != http.StatusNotFound {
			t.Errorf("%s: %d", target, reply.Code)
		}
	}
	if reply := ask(http.MethodGet, "/inbox", "application/json"); reply.Code != http.StatusNotFound {
		t.Errorf("a program got %d", reply.Code)
	}
	if reply := ask(http.MethodPost, "/inbox", "text/html"); reply.Code != http.StatusNotFound {
		t.Errorf("a POST got %d", reply.Code)
	}
}

func TestAssetsAreCompressedAndImmutable(t *testing.T) {
	t.Parallel()
	scripts, _ := fs.Glob(bundle, "dist/assets/index-*.js")
	if len(scripts) == 0 {
		t.Fatal("the bundle has no script")
	}
	header := ask(http.MethodGet, strings.TrimPrefix(scripts[0], "dist"), "*/*").Header()
	if header.Get("Content-Encoding") != "gzip" || !strings.Contains(header.Get("Cache-Control"), "immutable") {
		t.Errorf("got %v", header)
	}
}
