//go:build unix

package faults

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// metaWaits is how long a webhook may take before it is delivered again.
const metaWaits = 4 * time.Second

// balancer sends each request to the next API that reports ready. It also plays Meta's
// part for webhooks, which it delivers again until one gets a 200.
type balancer struct {
	cluster *cluster
	http    *http.Client
	next    atomic.Int64

	mu sync.Mutex
	// refusals are the webhooks that failed at an API which had just reported ready.
	refusals []string
}

func newBalancer(c *cluster) *balancer {
	b := &balancer{cluster: c, http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}}
	c.t.Cleanup(b.http.CloseIdleConnections)
	return b
}

func (b *balancer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	webhook := strings.HasPrefix(r.URL.Path, "/webhooks/")
	for ; r.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
		apis := b.cluster.running(api)
		if len(apis) == 0 {
			continue
		}
		n := apis[int(b.next.Add(1))%len(apis)]
		if b.readiness(n) != http.StatusOK {
			continue
		}
		wait := time.Minute
		if webhook {
			wait = metaWaits
		}
		status, reply, err := b.request(wait, r.Method, n.url+r.URL.RequestURI(), r.Header, body)
		if err == nil && (status == http.StatusOK || !webhook) {
			w.WriteHeader(status)
			_, _ = w.Write(reply)
			return
		}
		if !errors.Is(err, context.DeadlineExceeded) {
			b.mu.Lock()
			b.refusals = append(b.refusals, fmt.Sprint(status, " ", string(reply), err))
			b.mu.Unlock()
		}
	}
}

// readiness is the status of an API's /readyz, or zero if it does not answer.
func (b *balancer) readiness(n *node) int {
	status, _, _ := b.request(time.Second, http.MethodGet, n.url+"/readyz", nil, nil)
	return status
}

func (b *balancer) request(wait time.Duration, method, url string, header http.Header, body []byte) (status int, reply []byte, err error) {
	ctx, cancel := context.WithTimeout(b.cluster.t.Context(), wait)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Del("Accept-Encoding")
	response, err := b.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

func (b *balancer) wantNoRefusals() {
	b.cluster.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.refusals) > 0 {
		b.cluster.t.Errorf("APIs that reported ready refused webhooks: %q", b.refusals)
	}
}
