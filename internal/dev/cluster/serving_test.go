//go:build linux

package cluster

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

// A balancer stands for a load balancer: it sends nothing to a server that is out of rotation.
type balancer struct {
	mu  sync.RWMutex // held for reading during a call
	out *node
}

// steadyLoad has patient clients, none of whose tries may fail.
func steadyLoad(c *cluster, b *balancer) *load {
	l, nodes := c.newLoad(), c.nodes
	l.send = func(ctx context.Context, random *rand.Rand, r request) (op, error) {
		b.mu.RLock()
		defer b.mu.RUnlock()
		via := b.out
		for via == b.out {
			via = nodes[random.IntN(len(nodes))]
		}
		return l.try(ctx, via, r)
	}
	l.run(2*len(c.worlds), *seed)
	return l
}

func (b *balancer) takeOut(n *node) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.out = n
}

func TestWorldsSpreadToNewServersWithNoCallFailing(t *testing.T) {
	c := newCluster(t).start(1, 12)
	l := steadyLoad(c, &balancer{})
	for _, wantMoved := range []int{6, 4} {
		before, added := c.owners(c.nodes[0]), c.add()
		c.awaitBalance()
		moved := 0
		for world, owner := range c.owners(added) {
			if owner != before[world] {
				moved++
				assert.Equal(t, added.URL, owner)
			}
		}
		assert.Equal(t, wantMoved, moved)
	}
	assert.Empty(t, l.check())
	assert.Empty(t, l.failures)
}

func TestARollingRestartDropsNothing(t *testing.T) {
	c, b := newCluster(t).start(3, 12), &balancer{}
	l := steadyLoad(c, b)
	for _, n := range c.nodes {
		b.takeOut(n)
		n.Stop()
		for world, owner := range c.owners(c.without(n)[0]) {
			assert.NotContains(t, []string{"", n.URL}, owner, world)
		}
		n.Start()
		b.takeOut(nil)
		c.awaitBalance()
	}
	assert.Empty(t, l.check())
	assert.Empty(t, l.failures)
}

func TestAServerThatIsStoppingStillAnswersForEveryWorld(t *testing.T) {
	c := newCluster(t, "--lease=5m").start(1, 2) // so long that nobody balances, and that stopping outlasts the test
	stopping, other := c.nodes[0], c.add()
	stopping.Signal(syscall.SIGTERM)
	c.await("a failing health check", func() bool { return stopping.As("", "GET /healthz", "").Status == 503 })
	stopping.OK("POST /v1/worlds", `{"name": "ownerless"}`)
	for _, world := range []string{"main", "w1", "ownerless"} {
		stopping.OK("POST /v1/worlds/"+world+"/requests", note("a"))
		c.await("the world to move", func() bool { return c.owners(other)[world] == other.URL })
		stopping.OK("GET /v1/worlds/"+world+"/view", "")
	}
}

func TestAForwarderThatCannotReachTheOwnerSaysSo(t *testing.T) {
	c := newCluster(t, "--lease=5m") // the owner stays the owner
	between := pgtest.NewLink(t, "")
	owner := c.add("--advertise=http://" + between.Address)
	between.Point(owner.address())
	owner.OK("GET /v1/worlds/main", "")
	forwarder := c.add()
	for _, fault := range []struct {
		name       string
		begin, end func()
	}{
		{"silent network", between.Stall, between.Mend},
		{"cut network", between.Cut, between.Mend},
		{"frozen owner", func() { owner.Signal(syscall.SIGSTOP) }, func() { owner.Signal(syscall.SIGCONT) }},
		{"dead owner", owner.Kill, func() {}},
	} {
		c.insist(forwarder, "GET /v1/worlds/main", "")
		fault.begin()
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		response, err := servertest.Do(ctx, forwarder.URL, servertest.Operator, "POST /v1/worlds/main/requests", note(fault.name))
		cancel()
		require.NoError(t, err, fault.name)
		assert.Equal(t, 503, response.Status, fault.name)
		assert.Equal(t, "1", response.Header.Get("Retry-After"), fault.name)
		assert.Contains(t, response.Body, `"code":"unavailable"`, fault.name)
		fault.end()
	}
}

func TestATokenIsRevokedOnEveryServer(t *testing.T) {
	c := newCluster(t, shortLease).start(3, 1)
	owner, others := c.split()
	statuses := func(nodes []*node, token string) (all []int) {
		for _, n := range nodes {
			all = append(all, c.ask(n, token, "GET /v1/worlds/main/view", "").Status, c.ask(n, token, "GET /v1/me", "").Status)
		}
		return all
	}
	f := c.follow(others[0], "main")
	assert.Equal(t, []int{200, 200, 200, 200, 200, 200}, statuses(c.nodes, c.tokens["main"]))
	c.insist(others[1], "DELETE /v1/worlds/main/tokens/ada", "")
	assert.Equal(t, []int{401, 401, 401, 401, 401, 401}, statuses(c.nodes, c.tokens["main"]))
	assert.ErrorContains(t, f.awaitEnd(), "revoked")

	// An owner that sleeps through the revoking remembers the token.
	token := servertest.Decode[struct{ Token string }](t, c.insist(others[0], "POST /v1/worlds/main/tokens", `{"player": "ada"}`)).Token
	assert.Equal(t, []int{200, 200}, statuses([]*node{owner}, token))
	owner.Signal(syscall.SIGSTOP)
	c.await("a takeover", func() bool { return c.owners(others[0])["main"] != owner.URL })
	c.insist(others[0], "DELETE /v1/worlds/main/tokens/ada", "")
	owner.Signal(syscall.SIGCONT)
	assert.Equal(t, []int{401, 401, 401, 401, 401, 401}, statuses(c.nodes, token))
}

func TestAWorldIsDeletedAndMadeAgainThroughAnyServer(t *testing.T) {
	c := newCluster(t).start(3, 3)
	for i, n := range c.nodes {
		for _, other := range c.nodes {
			assert.Contains(t, other.OK("POST /v1/worlds/w1/requests", note("a")).Body, `"count":1`)
		}
		n.OK("DELETE /v1/worlds/w1?confirm=w1", "")
		assert.Equal(t, 404, c.nodes[(i+1)%3].As(servertest.Operator, "GET /v1/worlds/w1", "").Status)
		n.OK("POST /v1/worlds", `{"name": "w1"}`)
	}
}

func TestAWorldThatWillNotOpenHoldsNoOtherUp(t *testing.T) {
	c := newCluster(t, shortLease).start(1, 6)
	first := c.nodes[0]
	first.Stop()
	_, err := pgtest.Connect(t, c.store).Exec(t.Context(), `UPDATE snapshots SET data = 'damaged' WHERE world = (SELECT id FROM worlds WHERE name = 'w1')`)
	require.NoError(t, err)
	first.Start()
	c.awaitBalance()
	second := c.add()
	c.awaitBalance()
	assert.Contains(t, first.As(servertest.Operator, "GET /v1/worlds/w1", "").Body, "is damaged")
	first.Stop()
	assert.Equal(t, second.URL, c.owners(second)["w1"])
}

func TestMistakesInStartingServersAreLogged(t *testing.T) {
	c := newCluster(t, "--lease=500ms")
	first := c.add()
	assert.Contains(t, first.Log(), "fsync is off")
	c.add("--advertise", first.URL)
	c.await("a warning", func() bool { return strings.Contains(first.Log(), "another server has the same URL") })
	_, err := pgtest.Connect(t, c.store).Exec(t.Context(), `UPDATE servers SET operator = 'other'`)
	require.NoError(t, err)
	c.await("a warning", func() bool { return strings.Contains(first.Log(), "another operator's token") })
	password, _, _ := strings.Cut(strings.TrimPrefix(c.store, "postgres://tester:"), "@")
	assert.NotContains(t, first.Log(), password)
	time.Sleep(300 * time.Millisecond)
	assert.Equal(t, 1, strings.Count(first.Log(), "the same URL"))
}
