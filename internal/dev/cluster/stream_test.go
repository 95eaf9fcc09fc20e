//go:build linux

package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
)

// A follower is the command line's client, listening as a world's player.
type follower struct {
	*cluster
	mu      sync.Mutex
	updates []client.Update
	ended   error
}

// follow returns once the follower has heard a tick.
func (c *cluster) follow(via *node, world string) *follower {
	listener, err := client.New(via.URL)
	require.NoError(c.t, err)
	listener.Token, listener.World = c.tokens[world], world
	f := &follower{cluster: c}
	go func() {
		err := listener.Follow(c.t.Context(), func(u client.Update) {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.updates = append(f.updates, u)
		})
		f.mu.Lock()
		defer f.mu.Unlock()
		f.ended = err
	}()
	f.awaitSeq(0)
	return f
}

func (f *follower) heard() ([]client.Update, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.updates), f.ended
}

func (f *follower) awaitSeq(seq uint64) (updates []client.Update) {
	f.await("an update", func() bool {
		var err error
		updates, err = f.heard()
		require.NoError(f.t, err)
		return len(updates) > 0 && updates[len(updates)-1].Seq >= seq
	})
	return updates
}

func (f *follower) awaitEnd() (err error) {
	f.await("the end of a stream", func() bool {
		_, err = f.heard()
		return err != nil
	})
	return err
}

func TestAListenerRidesThroughTakeoversWithNoGap(t *testing.T) {
	c := newCluster(t, shortLease).start(3, 1)
	var followers []*follower
	for _, n := range c.nodes { // so each fault meets one at the owner, and two at forwarders
		followers = append(followers, c.follow(n, "main"))
	}
	l := c.newLoad()
	l.run(4, *seed)
	for _, fault := range []struct{ begin, end func(*node) }{
		{(*node).Kill, func(n *node) { n.Start() }},
		{func(n *node) { n.Signal(syscall.SIGSTOP) }, func(n *node) { n.Signal(syscall.SIGCONT) }},
		{(*node).Stop, func(n *node) { n.Start() }},
	} {
		owner, others := c.split()
		fault.begin(owner)
		require.Less(t, l.untilServed(others, patience), patience)
		seq := c.seqOf(others[0], "main")
		for i, f := range followers {
			if c.nodes[i] != owner {
				f.awaitSeq(seq)
			}
		}
		fault.end(owner)
	}
	assert.Empty(t, l.check())
	notes := c.notesOf("main")
	for _, f := range followers {
		updates := f.awaitSeq(notes[len(notes)-1].seq)
		var heard []entry
		for i, update := range updates {
			require.Equal(t, updates[max(i, 1)-1].Seq, updates[max(i, 1)].From)
			for _, text := range update.Events {
				event := servertest.Decode[struct {
					Seq  uint64
					Last string
				}](t, string(text))
				heard = append(heard, entry{event.Seq, event.Last})
			}
		}
		assert.Equal(t, notes, heard[:min(len(heard), len(notes))])
	}
}

func (c *cluster) seqOf(via *node, world string) uint64 {
	return servertest.Decode[struct{ Seq uint64 }](c.t, c.insist(via, "GET /v1/worlds/"+world, "")).Seq
}

type message struct {
	Type, Code string
	Seq        uint64
}

// next skips updates and pings.
func next(ctx context.Context, t *testing.T, conn *websocket.Conn) (m message) {
	for m.Type == "" || m.Type == "update" || m.Type == "ping" {
		_, text, err := conn.Read(ctx)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(text, &m))
	}
	return m
}

// dial sends the token as a browser does.
func (c *cluster) dial(ctx context.Context, via *node, query string) (*websocket.Conn, int) {
	conn, response, err := websocket.Dial(ctx, via.URL+"/v1/worlds/main/events"+query, //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPHeader: http.Header{"Origin": {via.URL}}})
	require.NotNil(c.t, response, err)
	if err == nil {
		c.t.Cleanup(func() { _ = conn.CloseNow() })
		require.NoError(c.t, conn.Write(ctx, websocket.MessageText, []byte(c.tokens["main"])))
	}
	return conn, response.StatusCode
}

func TestABrowsersSocketIsForwardedBothWays(t *testing.T) {
	c := newCluster(t).start(2, 1)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	_, others := c.split()
	conn, status := c.dial(ctx, others[0], "")
	require.Equal(t, 101, status)
	assert.Equal(t, "hello", next(ctx, t, conn).Type)
	require.NoError(t, conn.Write(ctx, websocket.MessageText, []byte(note("a"))))
	reply := next(ctx, t, conn)
	assert.Equal(t, []entry{{reply.Seq, "a"}}, c.notesOf("main"))
}

// With no ticks, no failed commit tells the owner.
func TestAnOwnerThatIsCutOffSendsItsListenersAway(t *testing.T) {
	c := newCluster(t, shortLease, "--tick-rate=0").start(2, 1)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	owner, others := c.split()
	conn, status := c.dial(ctx, owner, "")
	require.Equal(t, 101, status)
	assert.Equal(t, "hello", next(ctx, t, conn).Type)
	owner.database.Cut()
	assert.Equal(t, message{Type: "error", Code: "unavailable"}, next(ctx, t, conn))
	assert.Equal(t, 503, owner.As("", "GET /healthz", "").Status)
	c.insist(others[0], "POST /v1/worlds/main/requests", note("a"))
	owner.database.Mend()
	c.await("health", func() bool { return owner.As("", "GET /healthz", "").Status == 200 })
}

// A 404 for a seq that is yet to come would make the listener give up.
func TestADeposedOwnerAsksAListenerWhoIsAheadToTryAgain(t *testing.T) {
	c := newCluster(t, shortLease, "--tick-rate=0").start(2, 1)
	owner, others := c.split()
	owner.Signal(syscall.SIGSTOP)
	c.insist(others[0], "POST /v1/worlds/main/requests", note("a"))
	from := c.seqOf(others[0], "main")
	owner.database.Stall()
	owner.Signal(syscall.SIGCONT)
	_, response, err := websocket.Dial(t.Context(), fmt.Sprintf("%s/v1/worlds/main/events?from=%d", owner.URL, from), //nolint:bodyclose // Dial closes it
		&websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + servertest.Operator}}})
	require.NotNil(t, response, err)
	assert.Equal(t, 503, response.StatusCode)
}
