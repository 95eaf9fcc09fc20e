//go:build linux

package cluster

import (
	"flag"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // the tests mostly wait for leases; the command line still wins
	servertest.Main(m)
}

const (
	shortLease = "--lease=1500ms"
	// patience is for what should take a moment, on a machine that may be busy.
	patience = time.Minute
)

var ledger = []string{"--pack=testdata/ledger", "--world=testdata/ledger/world.toml", "--tick-rate=20", "--player-rate=1000000"}

// A node is a server, with a link of its own to the database.
type node struct {
	*servertest.Server
	database *pgtest.Link
	// If the database has two addresses, both lead on to that link.
	first, second *pgtest.Link
}

// A cluster serves worlds of the ledger pack, each with one player.
type cluster struct {
	t      testing.TB
	store  string
	binary string
	args   []string
	nodes  []*node
	worlds []string
	tokens map[string]string // by world

	twoAddresses bool
}

// newCluster makes the test a parallel one.
func newCluster(t *testing.T, args ...string) *cluster {
	servertest.SkipUnlessAsked(t, "PostgreSQL")
	c := &cluster{t: t, store: pgtest.Database(t), args: args}
	t.Parallel()
	return c
}

func (c *cluster) add(args ...string) *node {
	store, err := url.Parse(c.store)
	require.NoError(c.t, err)
	n := &node{database: pgtest.NewLink(c.t, store.Host)}
	store.Host = n.database.Address
	if c.twoAddresses {
		n.first, n.second = pgtest.NewLink(c.t, store.Host), pgtest.NewLink(c.t, store.Host)
		store.Host = n.first.Address + "," + n.second.Address
	}
	n.Server = servertest.New(c.t, slices.Concat(ledger, []string{"--store", store.String()}, c.args, args)...)
	n.Binary = c.binary
	n.Start()
	c.nodes = append(c.nodes, n)
	return n
}

// start adds servers and worlds, "main" among them, and waits until those are spread evenly.
func (c *cluster) start(servers, worlds int) *cluster {
	for range servers {
		c.add()
	}
	c.worlds, c.tokens = []string{"main"}, map[string]string{}
	for i := 1; i < worlds; i++ {
		c.worlds = append(c.worlds, fmt.Sprint("w", i))
		c.insist(c.nodes[i%len(c.nodes)], "POST /v1/worlds", fmt.Sprintf(`{"name": "w%d"}`, i))
	}
	for i, world := range c.worlds {
		n := c.nodes[i%len(c.nodes)]
		c.insist(n, "POST /v1/worlds/"+world+"/requests", `{"type": "join", "actor": "ada", "request_id": "join"}`)
		c.tokens[world] = servertest.Decode[struct{ Token string }](c.t, c.insist(n, "POST /v1/worlds/"+world+"/tokens", `{"player": "ada"}`)).Token
	}
	c.awaitBalance()
	return c
}

func (c *cluster) await(what string, done func() bool) {
	c.t.Helper()
	for started := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		require.Less(c.t, time.Since(started), patience, "waited in vain for %s", what)
	}
}

// ask repeats a call for as long as it gets 503.
func (c *cluster) ask(n *node, token, call, body string) (response servertest.Response) {
	c.t.Helper()
	c.await(call, func() bool {
		response = n.As(token, call, body)
		return response.Status != 503
	})
	return response
}

// insist is ask for a call of the operator's that must succeed.
func (c *cluster) insist(n *node, call, body string) string {
	c.t.Helper()
	response := c.ask(n, servertest.Operator, call, body)
	require.Equal(c.t, 2, response.Status/100, "%s: %s", call, response.Body)
	return response.Body
}

// owners returns the URL of each world's server, as one of them knows it.
func (c *cluster) owners(via *node) map[string]string {
	type list struct {
		Worlds []struct{ Name, Server string }
	}
	owners := map[string]string{}
	for _, world := range servertest.Decode[list](c.t, c.insist(via, "GET /v1/worlds", "")).Worlds {
		owners[world.Name] = world.Server
	}
	return owners
}

func (c *cluster) awaitBalance() {
	c.t.Helper()
	c.await("the worlds to spread", func() bool {
		counts := map[string]int{}
		for _, owner := range c.owners(c.nodes[0]) {
			counts[owner]++
		}
		shares := slices.Sorted(maps.Values(counts))
		return counts[""] == 0 && len(counts) == min(len(c.nodes), len(c.worlds)) && shares[len(shares)-1]-shares[0] <= 1
	})
}

// split returns the server that has "main", and the others.
func (c *cluster) split() (owner *node, others []*node) {
	c.await("an owner", func() bool {
		address := c.owners(c.nodes[0])["main"]
		i := slices.IndexFunc(c.nodes, func(n *node) bool { return n.URL == address })
		if i >= 0 {
			owner = c.nodes[i]
		}
		return i >= 0
	})
	return owner, c.without(owner)
}

func (c *cluster) without(n *node) []*node {
	return slices.DeleteFunc(slices.Clone(c.nodes), func(other *node) bool { return other == n })
}

func (n *node) address() string { return strings.TrimPrefix(n.URL, "http://") }

// note is the ledger's request, with its text as its request_id.
func note(text string) string {
	return fmt.Sprintf(`{"type": "note", "text": %q, "request_id": %[1]q}`, text)
}
