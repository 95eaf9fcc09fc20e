package httpapi_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStrangersAreLimitedAndPlayersAtTheirAddressAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 100, plenty)
		ada, bob := h.token("ada"), h.token("bob")
		h.ok(ada, post, count)
		for i := range 200 {
			refused(t, h.as(fmt.Sprint("guess", i), fmt.Sprintf("GET /v1/worlds/w%d/view", i), ""), 401, "unknown")
		}
		refused(t, h.as("", "GET /v1/me", ""), 429, "without a valid token")
		refused(t, h.as("guess", post, count), 429, "without a valid token")
		assert.Zero(t, h.store.worldsSought.Load())

		for _, call := range []string{"GET /healthz", "GET /", "GET /js/main.js"} {
			h.ok("", call, "")
		}
		for _, token := range []string{ada, bob, operator} {
			h.ok(token, post, count)
		}
		elsewhere := 0
		for i := range 4 { // one of them may share the bucket
			request := newRequest("guess", "GET /v1/me", nil)
			request.RemoteAddr = fmt.Sprintf("198.51.100.%d:1", i)
			if h.do(request).Status == 401 {
				elsewhere++
			}
		}
		assert.Positive(t, elsewhere)
	})
}

func TestUnknownTokensCostTheStoreABoundedRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 100, plenty)
		started := time.Now()
		var callers sync.WaitGroup
		for i := range 1250 {
			request := newRequest(fmt.Sprint("guess", i), "GET /v1/me", nil)
			request.RemoteAddr = fmt.Sprintf("[2001:db8:%x::1]:1", i)
			callers.Go(func() { h.do(request) })
		}
		callers.Wait()
		assert.LessOrEqual(t, float64(h.store.lookups.Load()), 250+500*time.Since(started).Seconds())
	})
}

func TestATokenOpensNoOtherWorldAndPaysForTrying(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 1, plenty)
		ada := h.token("ada")
		for range 9 {
			refused(t, h.as(ada, "GET /v1/worlds/other/view", ""), 403, "another world")
		}
		h.as(ada, "GET /v1/me", "")
		refused(t, h.as(ada, "GET /v1/worlds/other/view", ""), 429, "a player may send")
		assert.Zero(t, h.store.worldsSought.Load())
	})
}

func TestStreamsThatSendNoTokenMakeWayForOneThatDoes(t *testing.T) {
	t.Parallel()
	h := newHandler(t, 100, plenty)
	site := httptest.NewServer(h)
	defer site.Close()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	open := func(name string) *socket {
		conn, _, err := websocket.Dial(ctx, site.URL+"/v1/worlds/"+name+"/events", nil) //nolint:bodyclose // Dial closes it
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.CloseNow() })
		return &socket{conn, t}
	}
	oldest := open("main")
	for range 512 {
		open("other")
	}
	assert.Zero(t, h.store.worldsSought.Load())
	ada := h.token("ada")
	newest := open("main")
	newest.send(ada)
	assert.Equal(t, "hello", newest.next().Type)
	_ = oldest.Write(ctx, websocket.MessageText, []byte(ada)) // the read reports it
	_, message, _ := oldest.Read(ctx)
	assert.NotContains(t, string(message), "hello")
}
