package httpapi_test

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

const (
	count  = `{"type": "count"}`
	plenty = math.MaxInt64 // of memory
)

func bulk(kib int, more string) string {
	return fmt.Sprintf(`{"type": "bulk", "kib": %d%s}`, kib, more)
}

// retryAfter requires that a call is refused until the time that it is told, and no longer. It returns the seconds.
func retryAfter(t *testing.T, call func() servertest.Response) int {
	t.Helper()
	r := call()
	refused(t, r, 429, "requests a second")
	seconds, err := strconv.Atoi(r.Header.Get("Retry-After"))
	require.NoError(t, err)
	matches(t, fmt.Sprintf(`{"retry_after": %d}`, seconds), r.Body)
	time.Sleep(time.Duration(seconds) * time.Second)
	require.Equal(t, 200, call().Status)
	return seconds
}

func TestAPlayerPaysForBytesHoweverDeepTheDebt(t *testing.T) {
	// Each leaves a debt that takes so many seconds at one request a second, from ten that were saved up.
	for name, c := range map[string]struct {
		before, call, body string
		seconds            int
	}{
		"a reply":            {"", post, bulk(64*100, ""), 93},
		"a stored receipt":   {"", post, bulk(64, `, "request_id": 1`), 58},
		"a replayed receipt": {bulk(64, `, "request_id": 1`), post, strings.Repeat(`{"type": "count", "request_id": 1}`, 9), 10},
		"a view":             {`{"type": "confide", "text": "` + strings.Repeat("x", 15<<16) + `"}`, "GET " + world + "/view", "", 8},
		"a broken batch":     {"", post, strings.Repeat(" ", 100<<12) + "!", 93},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h := newHandler(t, 1, plenty)
				ada, bob := h.token("ada"), h.token("bob")
				h.ok(ada, post, c.before)
				time.Sleep(time.Hour)
				h.as(ada, c.call, c.body)
				h.ok(bob, post, count)
				assert.Equal(t, c.seconds, retryAfter(t, func() servertest.Response { return h.as(ada, "GET /v1/me", "") }))
			})
		})
	}
}

func TestRetryAfterCoversAWholeBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 1, plenty)
		ada := h.token("ada")
		batch := func() servertest.Response { return h.as(ada, post, `{"type": "count", "repeat": 8}`) }
		require.Equal(t, 200, batch().Status)
		assert.Equal(t, 8, retryAfter(t, batch))
	})
}

func TestADebtOutlastsItsToken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 1, plenty)
		h.ok(h.token("ada"), post, bulk(2000, ""))
		h.ok(operator, "DELETE "+world+"/tokens/ada", "")
		refused(t, h.as(h.token("ada"), post, count), 429, "")
	})
}

func TestAPlayersResultsAreLimitedAndWhatFittedCanBeRetried(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 1e6, plenty)
		ada := h.token("ada")
		tooMuch := count + bulk(1024, `, "repeat": 16`) // of which only the last passes the limit
		refused(t, h.as(ada, post, tooMuch), 413, "limit of 16 MiB")
		refused(t, h.as(ada, post, count+bulk(1024, `, "text": "\u0001", "repeat": 3, "request_id": "escapes"`)), 413, "limit of 16 MiB")
		assert.Contains(t, h.ok(operator, post, tooMuch)[:200], `"count":1}`)

		batch := count + bulk(100, `, "request_id": 1, "repeat": 3`) + bulk(7<<10, `, "request_id": 2`) + count
		first := servertest.Decode[struct{ Results []any }](t, h.ok(ada, post, batch)).Results
		again := servertest.Decode[struct{ Results []any }](t, h.ok(ada, post, batch)).Results
		require.Len(t, again, 6)
		assert.Equal(t, first[1:5], again[1:5])
		refused(t, h.as(ada, post, strings.Repeat(`{"type": "count", "request_id": 1}`, 400)), 413, "limit of 16 MiB")
	})
}

func TestUnreadRepliesAreBoundedAndDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 1e6, plenty)
		ada, bob := h.token("ada"), h.token("bob")
		idle := h.pool.Used()
		large := bulk(1024, `, "repeat": 12`)
		for range 2 {
			h.stall(ada, post, large)
			synctest.Wait()
		}
		assert.GreaterOrEqual(t, h.pool.Used()-idle, int64(24<<20))
		refused(t, h.as(ada, post, count+large), 429, "unread replies may take 32 MiB")
		matches(t, `{"results": [{"output": {"count": 1}}]}`, h.ok(ada, post, count))
		h.ok(bob, post, large)
		time.Sleep(5 * time.Minute)
		assert.Less(t, h.pool.Used()-idle, int64(1<<20))
		h.ok(ada, post, large)
	})
}

func TestAPlayersCallsInFlightAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 100, plenty)
		ada := h.token("ada")
		for range 32 {
			h.stall(ada, "GET "+world+"/view", "")
			synctest.Wait()
		}
		refused(t, h.as(ada, post, count), 429, "32 calls in flight")
		h.ok(h.token("bob"), post, count)
		time.Sleep(11 * time.Second)
		h.ok(ada, post, count)
	})
}

func TestWorkThatTheServerHasNoMemoryForIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 1e6, 8<<20)
		ada := h.token("ada")
		idle := h.pool.Used()
		spaces := strings.Repeat(" ", 10<<20)
		refused(t, h.as(ada, post, count+bulk(1024, `, "repeat": 10`)), 503, "short of memory")
		refused(t, h.as(operator, post, spaces+count), 503, "short of memory")
		refused(t, h.as(operator, post, strings.Repeat(count, 50_000)), 503, "short of memory")
		refused(t, h.as(operator, "POST /v1/worlds", spaces+`{"name": "new"}`), 503, "short of memory")
		assert.Less(t, h.pool.Used()-idle, int64(1<<20))
		matches(t, `{"results": [{"output": {"count": 1}}]}`, h.ok(ada, post, count))
	})
}

func TestABodyTakesMemoryOnlyAsItComes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHandler(t, 100, plenty)
		idle := h.pool.Used()
		body, sender := io.Pipe()
		request := newRequest(operator, post, body)
		request.ContentLength = 16 << 20
		go h.do(request)
		_, err := sender.Write(make([]byte, 1<<20))
		require.NoError(t, err)
		assert.InDelta(t, 2<<20, h.pool.Used()-idle, 1<<20)
		require.NoError(t, sender.Close())
	})
}
