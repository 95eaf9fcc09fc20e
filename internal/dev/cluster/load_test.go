//go:build linux

package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

// refused is an anomaly beside the checker's: a good call was answered, and neither with a success nor with "try again".
const refused = "refused"

// A load is clients at work on a cluster, with all that they have seen.
type load struct {
	*cluster
	began   time.Time
	notes   atomic.Int64
	clients sync.WaitGroup
	stop    context.CancelFunc
	// send makes one try through a server of its choice.
	send func(ctx context.Context, random *rand.Rand, r request) (op, error)

	mu       sync.Mutex
	ops      map[string][]op // by world
	failures []error         // of single tries
	refusals []anomaly
}

// A request is a write if it has a note.
type request struct{ world, note, call, body string }

func (c *cluster) newLoad() *load {
	l := &load{cluster: c, began: time.Now(), ops: map[string][]op{}}
	l.send = func(ctx context.Context, random *rand.Rand, r request) (op, error) {
		// An impatient client retries while its first try is still under way.
		ctx, cancel := context.WithTimeout(ctx, time.Duration(200+random.IntN(1000))*time.Millisecond)
		defer cancel()
		return l.try(ctx, c.nodes[random.IntN(len(c.nodes))], r)
	}
	return l
}

func (l *load) write(world string) request {
	text := fmt.Sprint("n", l.notes.Add(1))
	return request{world, text, "POST /v1/worlds/" + world + "/requests", note(text)}
}

// writeOnce has no request_id, so it must not be retried.
func (l *load) writeOnce(world string) request {
	r := l.write(world)
	r.body = fmt.Sprintf(`{"type": "note", "text": %q}`, r.note)
	return r
}

func view(world string) request {
	return request{world: world, call: "GET /v1/worlds/" + world + "/view"}
}

func inspect(world string) request {
	return request{world, "", "POST /v1/worlds/" + world + "/requests", `{"type": "inspect", "view": "ada"}`}
}

// try makes one call, and records it.
func (l *load) try(ctx context.Context, via *node, r request) (op, error) {
	o := op{note: r.note, start: time.Since(l.began)}
	response, err := servertest.Do(ctx, via.URL, l.tokens[r.world], r.call, r.body)
	o.end = time.Since(l.began)
	o.answered = err == nil && response.Status == 200 && o.read(response.Body)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ops[r.world] = append(l.ops[r.world], o)
	if err == nil && !o.answered {
		err = fmt.Errorf("%s: %d %s", r.call, response.Status, response.Body)
		if response.Status != 503 || response.Header.Get("Retry-After") == "" {
			l.refusals = append(l.refusals, anomaly{refused, err.Error()})
		}
	}
	if err != nil {
		l.failures = append(l.failures, err)
	}
	return o, err
}

// read takes the answer to any of the three kinds of request.
func (o *op) read(body string) bool {
	type shown struct {
		tally
		Ledger *tally
	}
	var reply struct {
		Seq     uint64
		View    *shown
		Results []struct {
			OK     bool
			Output *shown
		}
	}
	if json.Unmarshal([]byte(body), &reply) != nil {
		return false
	}
	if len(reply.Results) == 1 && reply.Results[0].OK {
		reply.View = reply.Results[0].Output
	}
	if reply.View == nil {
		return false
	}
	o.seq, o.tally = reply.Seq, *cmp.Or(reply.View.Ledger, &reply.View.tally)
	return true
}

// run starts clients, which take the worlds in turn.
func (l *load) run(clients int, seed uint64) {
	var running context.Context
	running, l.stop = context.WithCancel(context.Background())
	l.t.Cleanup(l.halt)
	for client := range clients {
		l.clients.Go(func() { l.play(running, l.worlds[client%len(l.worlds)], rand.New(rand.NewPCG(seed, uint64(client)))) })
	}
}

func (l *load) play(running context.Context, world string, random *rand.Rand) {
	last := l.write(world)
	for running.Err() == nil {
		r := last // which may have been answered long ago
		switch roll := random.IntN(10); {
		case roll < 5:
			r = l.write(world)
			last = r
		case roll < 7:
			r = view(world)
		case roll < 9:
			r = inspect(world)
		}
		for again := true; again && running.Err() == nil; time.Sleep(time.Duration(10+random.IntN(60)) * time.Millisecond) {
			_, err := l.send(context.Background(), random, r)
			again = err != nil && r.note != ""
		}
	}
}

// halt lets the tries in flight end.
func (l *load) halt() {
	l.stop()
	l.clients.Wait()
}

// untilServed returns how long it takes for every world to take a write through each of some servers, or about limit if one does not.
func (l *load) untilServed(nodes []*node, limit time.Duration) time.Duration {
	started := time.Now()
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var probes sync.WaitGroup
	for _, world := range l.worlds {
		probes.Go(func() {
			for _, n := range nodes {
				for r := l.write(world); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
					if _, err := l.try(ctx, n, r); err == nil {
						break
					}
				}
			}
		})
	}
	probes.Wait()
	return time.Since(started)
}

// checkSoFar finds what shows without the logs.
func (l *load) checkSoFar() []anomaly {
	l.mu.Lock()
	defer l.mu.Unlock()
	found := append([]anomaly(nil), l.refusals...)
	for _, ops := range l.ops {
		found = append(found, checkOrder(ops)...)
	}
	return found
}

// check ends the load, and holds all that it saw against the logs.
func (l *load) check() []anomaly {
	l.halt()
	found, writes, reads := l.checkSoFar(), 0, 0
	for _, world := range l.worlds {
		found = append(found, checkLog(l.ops[world], l.notesOf(world))...)
		for _, o := range l.ops[world] {
			if o.answered && o.note != "" {
				writes++
			} else if o.answered {
				reads++
			}
		}
	}
	l.t.Logf("checked %d writes and %d reads that were answered, and %d tries that failed", writes, reads, len(l.failures))
	return found
}

func (c *cluster) notesOf(world string) []entry {
	return c.notesIn(c.insist(c.nodes[0], "GET /v1/worlds/"+world+"/log", ""))
}

func (c *cluster) notesIn(log string) (notes []entry) {
	type line struct {
		Seq     uint64
		Request struct{ Type, Text string }
	}
	for text := range strings.Lines(log) {
		if input := servertest.Decode[line](c.t, text); input.Request.Type == "note" {
			notes = append(notes, entry{input.Seq, input.Request.Text})
		}
	}
	return notes
}
