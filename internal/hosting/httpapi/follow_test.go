package httpapi_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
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
)

// keepReading reads, and so answers pings, until the connection ends. It passes on the replies.
func (ws *socket) keepReading() <-chan string {
	replies := make(chan string, 16)
	go func() {
		defer close(replies)
		for {
			_, text, err := ws.Read(ws.t.Context())
			if err != nil {
				return
			}
			if strings.HasPrefix(string(text), `{"type":"reply"`) {
				replies <- string(text)
			}
		}
	}()
	return replies
}

func hasListeners(s *servertest.Server, count int) func() bool {
	return func() bool {
		return strings.Contains(s.OK("GET /metrics", "").Body, fmt.Sprintf("sandboxctl_listeners %d\n", count))
	}
}

func TestResumingWithinABatchShowsWhoHasGoneAndNoSecretChange(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	s.OK(post, `{"type": "join", "actor": "bob", "inventory": [{"item": "stone", "count": 2}]} {"type": "loot", "actor": "bob", "container": "inventory", "index": 0}`)
	last := seqOf(t, s.OK(post, `{"type": "move", "actor": "bob", "at": [3, 2]} {"type": "join", "actor": "eve"}
		{"type": "leave", "actor": "eve"} {"type": "store", "actor": "bob", "container": "inventory"}`))
	from := last - 2
	others := listen(t, s, s.Token("main", "ada"), fmt.Sprint("?from=", from)).updates(from, last)
	matches(t, `{"gone": ["eve"]}`, others[0].Text)
	assert.NotContains(t, texts(others), "bob")
	own := listen(t, s, s.Token("main", "bob"), fmt.Sprint("?from=", from)).updates(from, last)
	matches(t, `{"you": {"id": "bob"}}`, own[0].Text)
}

func TestACostlyStreamIsSlowedAndItsPlayerCanStillPlay(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--player-rate", "4") // so streams get 128 KiB a second, and ten times that at once
	ada := s.Token("main", "ada")
	costly, free := listen(t, s, ada, ""), listen(t, s, operator, "")
	shout := func(from uint64, bytes int) uint64 {
		seq := seqOf(t, s.OK(post, fmt.Sprintf(`{"type": "shout", "text": %q}`, strings.Repeat("x", bytes))))
		free.updates(from, seq)
		return seq
	}
	last := uint64(1)
	slowed := false
	for round := 0; round < 20 && !slowed; round++ { // a slow machine gives the allowance time to refill, and so takes more
		last = shout(last, 560<<10)
		costly.updates(last-1, last)
		from := last
		for range 20 {
			last = shout(last, 1)
		}
		assert.Equal(t, 200, s.As(ada, post, `{"type": "inspect"}`).Status)
		updates := costly.updates(from, last)
		assert.Equal(t, 20, strings.Count(texts(updates), "shouted"))
		slowed = len(updates) < 10
	}
	assert.True(t, slowed)
}

func TestAStoppingServerSendsItsLastUpdate(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--tick-rate", "100")
	ws := dial(t, s, operator, world+"/events")
	seen := ws.next().Seq
	time.Sleep(100 * time.Millisecond) // for ticks, which are held back
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for m := ws.next(); m.Type != "error"; m = ws.next() {
			seen = max(seen, m.Seq)
		}
		_ = ws.CloseNow()
	}()
	s.Stop()
	<-ended
	s.Start("--tick-rate", "0")
	assert.Equal(t, seqOf(t, s.OK("GET "+world, "")), seen)
}

func TestFrozenStreamsMakeWayAndAreDropped(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it waits for the limit of twenty seconds")
	}
	s := startVault(t)
	ada := s.Token("main", "ada")
	lively := listen(t, s, ada, "")
	replies := lively.keepReading()
	for range 7 {
		listen(t, s, ada, "")
	}
	listen(t, s, s.Token("main", "bob"), "")
	dozing := listen(t, s, operator, "")
	time.Sleep(4 * time.Second)
	listen(t, s, ada, "").keepReading()
	time.Sleep(6 * time.Second) // until its ping has gone unanswered for a moment
	woken := dozing.keepReading()
	require.Eventually(t, hasListeners(s, 3), patience, 200*time.Millisecond)
	time.Sleep(time.Second)
	for ws, replies := range map[*socket]<-chan string{lively: replies, dozing: woken} {
		ws.send(`{"type": "count"}`)
		assert.Contains(t, <-replies, `"ok":true`)
	}
}

func TestABadHandshakeGetsAnErrorInJSON(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	for part, header := range map[string]http.Header{
		"Connection":        {},
		"version":           {"Connection": {"Upgrade"}, "Sec-Websocket-Version": {"8"}},
		"Sec-WebSocket-Key": {"Connection": {"Upgrade"}, "Sec-Websocket-Version": {"13"}},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+world+"/events", nil)
		require.NoError(t, err)
		request.Header = header
		header.Set("Upgrade", "websocket")
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, "application/json", response.Header.Get("Content-Type"))
		refused(t, servertest.Response{Status: response.StatusCode, Body: string(body)}, 400, part)
	}
}

func TestAMessageThatMemoryCannotHoldIsRefusedAndTheStreamGoesOn(t *testing.T) {
	t.Parallel()
	db, err := store.Open(t.Context(), t.TempDir(), store.Options{Create: true})
	require.NoError(t, err)
	defer db.Close()
	pool := memory.NewPool(8 << 20)
	api, err := httpapi.Start(t.Context(), httpapi.Options{
		Host:     host.Options{Store: db, Library: &history.Library{}, Log: slog.New(slog.DiscardHandler), Memory: pool, Lease: time.Hour},
		Operator: operator,
	})
	require.NoError(t, err)
	defer func() { assert.NoError(t, api.Shutdown(t.Context())) }()
	web := httptest.NewServer(api)
	defer web.Close()
	ws := listen(t, &servertest.Server{URL: web.URL}, operator, "")
	defer ws.CloseNow()
	ws.send(`{"type": "inspect"}` + strings.Repeat(" ", 12<<20))
	matches(t, `{"type": "error", "message": 1, "status": 503}`, ws.next().Text)
	ws.send(`{"type": "inspect"}`)
	matches(t, `{"type": "reply", "message": 2}`, ws.next().Text)
}
