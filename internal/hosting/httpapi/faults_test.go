package httpapi_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// startInProcess serves the test pack from a store that wrap may tamper with.
func startInProcess(t testing.TB, data string, wrap func(store.Store) store.Store) (*httpapi.Server, string) {
	db, err := store.Open(t.Context(), data, store.Options{Create: true})
	require.NoError(t, err)
	s, err := httpapi.Start(t.Context(), httpapi.Options{
		Host:     host.Options{Store: wrap(db), Library: &history.Library{}, Log: slog.New(slog.DiscardHandler), Lease: time.Second, Memory: memory.NewPool(1 << 30), Keep: store.Retention{Receipts: time.Hour}},
		Operator: operator, Content: launch.Options{Packs: []string{vault}}, PlayerRate: 1e6, MaxConnections: 1000,
	})
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { assert.NoError(t, s.Serve(listener)) }()
	t.Cleanup(func() { assert.NoError(t, errors.Join(s.Shutdown(context.Background()), db.Close())) })
	return s, "http://" + listener.Addr().String()
}

// A flakyStore fails every 20th commit: by turns before it is written, and after.
type flakyStore struct {
	store.Store
	commits atomic.Int64
}

func (f *flakyStore) Append(ctx context.Context, lease store.Lease, after uint64, batches []store.Batch, receipts []store.Receipt) error {
	switch f.commits.Add(1) % 40 {
	case 20:
		return errors.New("no space left on device")
	case 0:
		return errors.Join(f.Store.Append(ctx, lease, after, batches, receipts), errors.New("the answer to the commit was lost"))
	}
	return f.Store.Append(ctx, lease, after, batches, receipts)
}

func TestFailedCommitsAcknowledgeNothingAndRecover(t *testing.T) {
	t.Parallel()
	data, flaky := t.TempDir(), &flakyStore{}
	_, url := startInProcess(t, data, func(s store.Store) store.Store { flaky.Store = s; return flaky })
	c, err := client.New(url + "/#world=main&token=" + operator)
	require.NoError(t, err)
	var heard, connected atomic.Int64
	go func() {
		_ = c.Follow(t.Context(), func(u client.Update) { // until the test ends
			connected.Store(1)
			heard.Add(int64(len(u.Events)))
		})
	}()
	require.Eventually(t, func() bool {
		_, _ = c.Submit(t.Context(), []byte(`{"type": "join", "actor": "ada"}`))
		return connected.Load() > 0
	}, patience, 10*time.Millisecond)

	l := startLoad(t, url)
	l.await(t, &flaky.commits, 170)
	want := l.finish()
	assert.Positive(t, l.failed.Load())
	reply, err := c.Submit(t.Context(), []byte(`{"type": "inspect", "data": "vault"}`))
	require.NoError(t, err)
	assert.Equal(t, want, servertest.Decode[struct {
		Output struct{ Counts map[string]int }
	}](t, string(reply.Results[0])).Output.Counts)
	require.Eventually(t, func() bool { return heard.Load() >= l.acknowledged.Load() }, patience, 10*time.Millisecond)
	assert.Equal(t, l.acknowledged.Load(), heard.Load(), "a listener hears of what was committed, once")
	testkit.Run("", "replay --data "+data).OK(t)
}

// FuzzPlayersBodies checks that no body of a player's breaks the server or acts for anybody else.
func FuzzPlayersBodies(f *testing.F) {
	for _, seed := range []string{
		`{"type": "confide", "text": "x", "request_id": 1, "repeat": 2}`, `[{"TYPE": "join"}, {"type": "move", "at": [2, 3]}]`,
		`{"type": "confide", "actor": "bob"}`, `{"line": "{\"type\": \"count\"}", "state": "AAA="}`, "\xff\xfe{\x00",
	} {
		f.Add(seed)
	}
	s, _ := startInProcess(f, f.TempDir(), func(s store.Store) store.Store { return s })
	call := func(token, path, body string) *httptest.ResponseRecorder {
		request, recorder := httptest.NewRequest(http.MethodPost, world+path, strings.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Authorization", "Bearer "+token)
		s.ServeHTTP(recorder, request)
		return recorder
	}
	call(operator, "/requests", `{"type": "join", "actor": "bob"} {"type": "confide", "actor": "bob", "text": "mine"}`)
	ada := servertest.Decode[struct{ Token string }](f, call(operator, "/tokens", `{"player": "ada"}`).Body.String()).Token
	f.Fuzz(func(t *testing.T, body string) {
		for _, path := range []string{"/requests", "/console"} {
			r := call(ada, path, body)
			require.Contains(t, []int{200, 400, 403, 413}, r.Code, r.Body.String())
			servertest.Decode[any](t, r.Body.String())
		}
		matches(t, `{"results": [{"output": {"vault": {"note": "mine"}}}, {"ok": true}]}`,
			call(operator, "/requests", `{"type": "inspect", "view": "bob"} {"type": "inspect", "target": "bob"}`).Body.String())
	})
}
