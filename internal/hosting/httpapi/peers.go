package httpapi

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

const (
	probeInterval = time.Second
	probeTimeout  = 3 * time.Second
)

// peers are the connections to other servers. A call may rightly take minutes, so it has no time limit. Instead
// its server is probed, since one that is cut off from this one alone keeps its lease.
type peers struct {
	*http.Transport

	mu      sync.Mutex
	watched map[string]*watched // by URL
}

type watched struct {
	answering context.Context
	calls     int
}

func newPeers() *peers {
	return &peers{watched: map[string]*watched{}, Transport: &http.Transport{
		DialContext: (&net.Dialer{Timeout: 2 * time.Second}).DialContext, TLSHandshakeTimeout: 2 * time.Second,
		MaxIdleConnsPerHost: 256, IdleConnTimeout: time.Minute, DisableCompression: true,
	}}
}

// watch returns a context that ends if a server falls silent before done is called.
func (p *peers) watch(url string) (answering context.Context, done func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	w := p.watched[url]
	if w == nil {
		ctx, lose := context.WithCancel(context.Background())
		w = &watched{answering: ctx}
		p.watched[url] = w
		go p.probe(url, w, lose)
	}
	w.calls++
	return w.answering, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		w.calls--
	}
}

// probe runs until the server is silent, or no call waits for it.
func (p *peers) probe(url string, w *watched, lose func()) {
	defer lose()
	keep := func(silent bool) bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		if silent || w.calls == 0 {
			delete(p.watched, url)
		}
		return p.watched[url] == w
	}
	for time.Sleep(probeInterval); keep(false); time.Sleep(probeInterval) {
		if p.isSilent(url) {
			keep(true)
			p.CloseIdleConnections()
			return
		}
	}
}

// isSilent takes a refused connection for an answer: a server that is stopping still finishes its calls.
func (p *peers) isSilent(url string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/healthz", nil)
	if err != nil {
		return false // no call can have been sent there either
	}
	response, err := p.RoundTrip(request)
	if err != nil {
		failure, ok := errors.AsType[net.Error](err)
		return ok && failure.Timeout()
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body) // so that the connection is kept
	return false
}
