package memory

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
)

// patience is how long a script waits for others to finish.
const patience = 5 * time.Second

// A Gate makes the scripts that allocate much take turns. It also measures the heap, as a last guard against
// whatever a [Pool] does not count. It implements scripting.Gate.
type Gate struct {
	size     int64
	turns    *semaphore.Weighted
	maxLive  int64
	collects singleflight.Group
}

func newGate(size, maxLive int64) *Gate {
	return &Gate{size: size, turns: semaphore.NewWeighted(size), maxLive: maxLive}
}

// Enter waits until a script may allocate some bytes.
func (g *Gate) Enter(need, want int64) (allowed int64, err error) {
	if need > g.size {
		return 0, fmt.Errorf("%w: a script allocates more than the %d bytes that scripts may have at once", ErrFull, g.size)
	}
	if err := g.Check(); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	allowed = min(want, g.size)
	if g.turns.Acquire(ctx, allowed) != nil {
		return 0, fmt.Errorf("%w: other scripts are using it", ErrFull)
	}
	return allowed, nil
}

// Leave gives back what Enter allowed.
func (g *Gate) Leave(allowed int64) { g.turns.Release(allowed) }

// Check returns [ErrFull] if the heap is close to the budget.
func (g *Gate) Check() error {
	if liveAtLastCollection() <= g.maxLive {
		return nil
	}
	// The figure may be from before the cause was dropped.
	live, _, _ := g.collects.Do("", func() (any, error) { return liveHeap(), nil })
	if live.(int64) > g.maxLive {
		return ErrFull
	}
	return nil
}

func liveHeap() int64 {
	runtime.GC()
	return liveAtLastCollection()
}

func liveAtLastCollection() int64 {
	sample := [1]metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample[:])
	return int64(sample[0].Value.Uint64())
}
