package httpapi_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

var kills = flag.Int("kills", 8, "how often TestKillingTheServerLosesAndDoublesNothing kills it")

// A load is clients who each count their own name, again and again.
type load struct {
	acknowledged, failed atomic.Int64
	stopping             atomic.Bool
	group                sync.WaitGroup
	sent                 [16]int
}

// startLoad has each client retry a request with its ID until it is acknowledged.
func startLoad(t *testing.T, url string) *load {
	l := &load{}
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(func() {
		cancel()
		l.group.Wait()
	})
	for client := range l.sent {
		l.group.Go(func() {
			for n := 1; !l.stopping.Load() && ctx.Err() == nil; n++ {
				request := fmt.Sprintf(`{"type": "count", "name": "c%d", "request_id": "%[1]d-%d"}`, client, n)
				r, err := servertest.Do(ctx, url, operator, post, request)
				for ; ctx.Err() == nil && (err != nil || r.Status == http.StatusServiceUnavailable); time.Sleep(5 * time.Millisecond) {
					l.failed.Add(1)
					r, err = servertest.Do(ctx, url, operator, post, request)
				}
				if ctx.Err() != nil || !assert.Contains(t, r.Body, fmt.Sprintf(`"output":{"count":%d}`, n)) {
					return
				}
				l.sent[client] = n
				l.acknowledged.Add(1)
			}
		})
	}
	return l
}

func (l *load) await(t *testing.T, counter *atomic.Int64, more int64) {
	t.Helper()
	goal := counter.Load() + more
	require.Eventually(t, func() bool { return counter.Load() >= goal }, patience, time.Millisecond)
}

// finish returns what the world must have counted.
func (l *load) finish() map[string]int {
	l.stopping.Store(true)
	l.group.Wait()
	want := map[string]int{}
	for client, n := range l.sent {
		if n > 0 {
			want[fmt.Sprint("c", client)] = n
		}
	}
	return want
}

func TestKillingTheServerLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	s := startVault(t, "--tick-rate", "100")
	l, random := startLoad(t, s.URL), rand.New(rand.NewPCG(1, 2))
	for range *kills {
		l.await(t, &l.acknowledged, 20+random.Int64N(400))
		s.Kill()
		s.Start()
	}
	want := l.finish()
	assert.Equal(t, want, counts(t, s))
	assert.Positive(t, l.failed.Load())
	replaysExactly(t, s)
	t.Logf("%d kills, %d requests, %d retries", *kills, l.acknowledged.Load(), l.failed.Load())
}

func TestStoppingFinishesWhatIsInFlight(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	var acknowledged atomic.Int64
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() {
			for { // with no retries, a request that counted and got no answer would show
				r, err := servertest.Do(t.Context(), s.URL, operator, post, `{"type": "count"}`)
				if err != nil || !assert.Equal(t, http.StatusOK, r.Status, r.Body) {
					return
				}
				acknowledged.Add(1)
			}
		})
	}
	require.Eventually(t, func() bool { return acknowledged.Load() > 200 }, patience, time.Millisecond)
	s.Stop()
	group.Wait()
	s.Start()
	assert.EqualValues(t, acknowledged.Load(), counts(t, s)["all"])
}
