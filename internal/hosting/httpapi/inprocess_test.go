package httpapi_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

const greedy = "testdata/greedy"

// A spiedStore counts what strangers must not cause.
type spiedStore struct {
	store.Store
	lookups, worldsSought atomic.Int64
}

func (s *spiedStore) Token(ctx context.Context, hash []byte) (store.Token, error) {
	s.lookups.Add(1)
	return s.Store.Token(ctx, hash)
}

func (s *spiedStore) World(ctx context.Context, name string) (store.World, error) {
	if name != "main" { // which the server opens by itself
		s.worldsSought.Add(1)
	}
	return s.Store.World(ctx, name)
}

// A handler is a server that is called with no network, so that it can run in a synctest bubble. There the clock
// stands still during work, and so time costs nothing and allowances are exact.
type handler struct {
	*httpapi.Server
	t     *testing.T
	store *spiedStore
	pool  *memory.Pool
}

func newHandler(t *testing.T, rate float64, poolBytes int64) *handler {
	t.Helper()
	db, err := store.Open(t.Context(), t.TempDir(), store.Options{Create: true})
	require.NoError(t, err)
	h := &handler{t: t, store: &spiedStore{Store: db}, pool: memory.NewPool(poolBytes)}
	h.Server, err = httpapi.Start(t.Context(), httpapi.Options{
		Host:     host.Options{Store: h.store, Library: &history.Library{}, Log: slog.New(slog.DiscardHandler), Memory: h.pool, Lease: time.Hour},
		Operator: operator, Content: launch.Options{Packs: []string{vault, greedy}}, PlayerRate: rate,
	})
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, h.Shutdown(context.Background()))
		assert.NoError(t, db.Close())
	})
	h.ok(operator, post, `{"type": "join", "actor": "ada"}`)
	return h
}

func newRequest(token, call string, body io.Reader) *http.Request {
	method, path, _ := strings.Cut(call, " ")
	request := httptest.NewRequest(method, path, body)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request
}

func (h *handler) do(request *http.Request) servertest.Response {
	recorder := httptest.NewRecorder()
	h.ServeHTTP(recorder, request)
	return servertest.Response{Status: recorder.Code, Header: recorder.Header(), Body: recorder.Body.String()}
}

func (h *handler) as(token, call, body string) servertest.Response {
	return h.do(newRequest(token, call, strings.NewReader(body)))
}

func (h *handler) ok(token, call, body string) string {
	h.t.Helper()
	r := h.as(token, call, body)
	require.Equal(h.t, 2, r.Status/100, "%s: %.300s", call, r.Body)
	return r.Body
}

func (h *handler) token(player string) string {
	h.t.Helper()
	return servertest.Decode[struct{ Token string }](h.t, h.ok(operator, "POST "+world+"/tokens", fmt.Sprintf(`{"player": %q}`, player))).Token
}

// A deafCaller reads nothing, so a write to it ends only at its deadline.
type deafCaller struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (d *deafCaller) SetWriteDeadline(deadline time.Time) error {
	d.deadline = deadline
	return nil
}

func (d *deafCaller) Write([]byte) (int, error) {
	if d.deadline.IsZero() {
		time.Sleep(time.Hour)
	}
	time.Sleep(time.Until(d.deadline))
	return 0, os.ErrDeadlineExceeded
}

// stall starts a call whose reply is never read.
func (h *handler) stall(token, call, body string) {
	go h.ServeHTTP(&deafCaller{ResponseRecorder: httptest.NewRecorder()}, newRequest(token, call, strings.NewReader(body)))
}
