//go:build linux

package cluster

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

var (
	long = flag.Bool("long", false, "run the fault test with the default lease, fsync, more worlds and more rounds")
	seed = flag.Uint64("seed", 1, "the seed of the fault test")
)

const (
	recoveryLimit = 10 * time.Second
	outage        = "outage" // an anomaly beside the checker's
)

// A trial is three servers under load, and the faults that befall them.
type trial struct {
	*load
	postgres *pgtest.Server
	lease    time.Duration
	random   *rand.Rand
}

// A fault begins, and ends once the others serve its victim's worlds.
type fault struct {
	name       string
	begin, end func(t *trial, victim *node)
}

var faults = []fault{
	{"freeze", func(_ *trial, n *node) { n.Signal(syscall.SIGSTOP) }, (*trial).wake},
	{"kill", func(_ *trial, n *node) { n.Kill() }, func(_ *trial, n *node) { n.Start() }},
	{"cut", func(_ *trial, n *node) { n.database.Cut() }, (*trial).reconnect},
	{"stall", func(_ *trial, n *node) { n.database.Stall() }, (*trial).reconnect},
	{"restart PostgreSQL", (*trial).restartPostgres, func(*trial, *node) {}},
	{"freeze the first address", (*trial).freezeFirstAddress, (*trial).thawFirstAddress},
}

// freezeFirstAddress befalls every server, once all are using that address.
func (t *trial) freezeFirstAddress(*node) {
	for _, n := range t.nodes {
		n.second.Cut()
	}
	require.Less(t.t, t.untilServed(t.nodes, patience), patience)
	for _, n := range t.nodes {
		n.second.Mend()
		n.first.Stall()
	}
}

func (t *trial) thawFirstAddress(*node) {
	for _, n := range t.nodes {
		n.first.Mend()
	}
}

// wake has calls waiting for the server, which it meets before it can hear from the database that it was deposed.
func (t *trial) wake(n *node) {
	n.database.Stall()
	answered := t.callEveryWorld(n)
	n.Signal(syscall.SIGCONT)
	n.As("", "GET /healthz", "") // it is running again
	time.Sleep(300 * time.Millisecond)
	n.database.Mend()
	answered()
}

func (t *trial) reconnect(n *node) {
	answered := t.callEveryWorld(n)
	n.database.Mend()
	answered()
}

// restartPostgres keeps it down for a moment, or until every lease has run out.
func (t *trial) restartPostgres(*node) {
	t.postgres.Crash()
	time.Sleep(time.Duration(t.random.IntN(2)) * t.lease)
	t.postgres.Restart(t.t)
}

func (t *trial) callEveryWorld(n *node) (wait func()) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	var calls sync.WaitGroup
	for _, world := range t.worlds {
		for _, r := range []request{view(world), inspect(world), t.writeOnce(world)} {
			calls.Go(func() { _, _ = t.try(ctx, n, r) })
		}
	}
	time.Sleep(100 * time.Millisecond)
	return func() {
		calls.Wait()
		cancel()
	}
}

// lostSoFar reads the database itself, since no server opens a world whose log has been written over.
func (t *trial) lostSoFar() (found []anomaly) {
	t.mu.Lock()
	ops := maps.Clone(t.ops) // they are only appended to
	t.mu.Unlock()
	ctx := t.t.Context()
	db, err := store.Open(ctx, t.store, store.Options{})
	require.NoError(t.t, err)
	defer db.Close()
	worlds, err := db.List(ctx)
	require.NoError(t.t, err)
	for _, world := range worlds {
		var lines []byte
		for batch, err := range db.Read(ctx, world.ID, 0, math.MaxUint64) {
			require.NoError(t.t, err)
			lines = append(lines, batch.Data...)
		}
		found = append(found, slices.DeleteFunc(checkLog(ops[world.Name], t.notesIn(string(lines))), func(a anomaly) bool { return a.kind != lost })...)
	}
	return found
}

// runFaults has each fault happen once a round, and stops at the first anomaly. A binary of "" is the product.
func runFaults(t *testing.T, binary string, rounds int) []anomaly {
	lease, worlds, clients, settings := 1500*time.Millisecond, 12, 24, []string(nil)
	if *long {
		lease, worlds, clients, settings, rounds = 5*time.Second, 60, 90, []string{"fsync=on"}, 6
	} else {
		servertest.SkipUnlessAsked(t, "PostgreSQL")
	}
	postgres := pgtest.Start(t, settings...)
	c := &cluster{t: t, store: postgres.Database(t), binary: binary, args: []string{"--lease", lease.String()}, twoAddresses: true}
	r := &trial{c.start(3, worlds).newLoad(), postgres, lease, rand.New(rand.NewPCG(*seed, 0))}
	r.run(clients, *seed)
	schedule := faults[:1:1] // first the one that most needs fencing
	for range rounds {
		for _, i := range r.random.Perm(len(faults)) {
			schedule = append(schedule, faults[i])
		}
	}
	for _, f := range schedule {
		if found := r.inflict(f); found != nil {
			return found
		}
	}
	return r.check()
}

func (t *trial) inflict(f fault) []anomaly {
	t.awaitBalance()
	time.Sleep(time.Duration(100+t.random.IntN(400)) * time.Millisecond)
	victim := t.random.IntN(len(t.nodes))
	f.begin(t, t.nodes[victim])
	others := t.untilServed(t.without(t.nodes[victim]), recoveryLimit)
	f.end(t, t.nodes[victim])
	if found := append(t.checkSoFar(), t.lostSoFar()...); found != nil {
		return found
	}
	all := t.untilServed(t.nodes, recoveryLimit)
	report := fmt.Sprintf("%s, server %d: the others served every world after %.1f s; it did so itself %.1f s after the fault's end", f.name, victim, others.Seconds(), all.Seconds())
	t.t.Log(report)
	if max(others, all) >= recoveryLimit {
		return []anomaly{{outage, report}}
	}
	return nil
}

func TestNoFaultLosesDoublesOrReordersAnything(t *testing.T) {
	t.Parallel()
	found := runFaults(t, "", 1)
	assert.Empty(t, found[:min(len(found), 10)], "%d anomalies with -seed %d", len(found), *seed)
}

// A patch replaces text in a file under internal/.
type patch struct{ file, old, new string }

func TestTheFaultTestFailsWithoutFencing(t *testing.T) {
	servertest.SkipUnlessAsked(t, "PostgreSQL")
	t.Parallel()
	for name, c := range map[string]struct {
		kinds   []string // any of which shows what is missing
		patches []patch
	}{
		"of writes": {[]string{lost, reordered}, []patch{
			{"store/db.go", "id = $1 AND owner = $2 AND epoch = $3", "id = $1 AND $2 <> '' AND $3 > 0"},
			{"store/logs.go", "AND head = $4", "AND $4 >= 0"},
		}},
		"of reads": {[]string{stale}, []patch{{"host/member.go", "{ return m.holdsLeaseFor(0) }", "{ return true }"}}},
	} {
		t.Run(name, func(t *testing.T) {
			binary, kinds := buildPatched(t, c.patches), map[string]int{}
			shown := func() bool { return slices.ContainsFunc(c.kinds, func(kind string) bool { return kinds[kind] > 0 }) }
			// Every trial must fail. A rare one ends in a world too damaged to open, before anything has been lost.
			for trial := 0; trial < 4 && !shown(); trial++ {
				t.Run("trial", func(t *testing.T) {
					found := runFaults(t, binary, 3)
					assert.NotEmpty(t, found)
					for _, a := range found {
						kinds[a.kind]++
					}
				})
			}
			t.Log("found", kinds)
			assert.True(t, shown())
		})
	}
}

// buildPatched builds the program from changed copies of some files, so that the product needs no switch.
func buildPatched(t *testing.T, patches []patch) (binary string) {
	folder, replace := t.TempDir(), map[string]string{}
	for _, p := range patches {
		original, err := filepath.Abs(filepath.Join("../../hosting", p.file))
		require.NoError(t, err)
		source := testkit.ReadFile(t, original)
		require.Equal(t, 1, strings.Count(source, p.old), "%s no longer has %q", p.file, p.old)
		replace[original] = filepath.Join(folder, p.file)
		testkit.Write(t, testkit.Files{replace[original]: strings.Replace(source, p.old, p.new, 1)})
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	testkit.Write(t, testkit.Files{folder + "/overlay.json": string(overlay)})
	binary = filepath.Join(folder, "sandboxctl")
	output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-overlay", folder+"/overlay.json", "-o", binary, "../../../cmd/sandboxctl").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return binary
}
