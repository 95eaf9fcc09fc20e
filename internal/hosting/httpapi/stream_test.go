package httpapi_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

func TestAStreamResumesFromAnySeqWithoutGapsOrRepeats(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	const last = 2600
	go func() {
		for range (last - 1) / 23 {
			_, _ = servertest.Do(t.Context(), s.URL, operator, post, `{"type": "count", "repeat": 23}`) // the listeners would miss one that failed
		}
	}()
	listen(t, s, operator, "?from=1").updates(1, 100)
	for _, from := range []uint64{1, 30, 99, 100} {
		want := from
		for _, update := range listen(t, s, s.Token("main", "ada"), fmt.Sprint("?from=", from)).updates(from, last) {
			for _, event := range update.Events {
				want++
				require.Equal(t, want, event.Seq)
			}
			require.Equal(t, want, update.Seq)
		}
	}
	assert.Equal(t, 404, handshake(t, s, operator, world+"/events?from=99999"))
}

func TestAStreamTakesBatches(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	ada := s.Token("main", "ada")
	ws := listen(t, s, ada, "")
	for _, batch := range []string{`{"type": "count", "request_id": 1}`, `{"type": "tick"}`, `{`, `{"type": "count", "request_id": 1} {"type": "move", "at": [2, 3]}`} {
		ws.send(batch)
	}
	for _, want := range []string{
		`{"type": "reply", "message": 1, "seq": 2, "results": [{"output": {"count": 1}}]}`, `{"type": "error", "message": 2, "status": 403}`,
		`{"type": "error", "message": 3, "status": 400}`, `{"type": "reply", "message": 4, "seq": 3, "results": [{"output": {"count": 1}}, {"ok": true}]}`,
	} {
		m := ws.next()
		for m.Type == "update" {
			m = ws.next()
		}
		matches(t, want, m.Text)
	}
	ws.keepReading()
	for range 7 {
		listen(t, s, ada, "").keepReading()
	}
	matches(t, `{"type": "error", "status": 429}`, dial(t, s, ada, world+"/events").next().Text)
}

func TestAListenerWhoStopsReadingIsDroppedAndResumes(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it waits for the limit of ten seconds")
	}
	s := startVault(t)
	slow := listen(t, s, s.Token("main", "ada"), "")
	var last uint64
	for range 24 { // more than the sockets hold
		last = seqOf(t, s.OK(post, fmt.Sprintf(`{"type": "shout", "text": %q}`, strings.Repeat("x", 1<<19))))
	}
	require.Eventually(t, hasListeners(s, 0), patience, 200*time.Millisecond)
	seen := uint64(1)
	for {
		_, text, err := slow.Read(t.Context())
		if err != nil {
			break
		}
		seen = max(seen, servertest.Decode[message](t, string(text)).Seq)
	}
	require.Less(t, seen, last)
	listen(t, s, operator, fmt.Sprint("?from=", seen)).updates(seen, last)
}

func TestStoppingEndsStreamsWithACodeThatSaysToResume(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	ws := listen(t, s, operator, "")
	closed := make(chan websocket.StatusCode)
	go func() {
		var err error
		for err == nil {
			_, _, err = ws.Read(t.Context())
		}
		closed <- websocket.CloseStatus(err)
	}()
	s.Stop()
	assert.EqualValues(t, 4503, <-closed)
}

// A picture is what a client keeps of a world: blocks and piles by cell, and entities' places by ID.
type picture map[string]string

type placed struct {
	ID     string
	At     [2]float64
	Item   *string
	Stacks []struct {
		Item  string
		Count int
	}
}

type viewOrUpdate struct {
	Palette, Gone            []string
	Rows                     [][]int
	Blocks, Ground, Entities []placed
	Moved                    map[string][2]float64
}

func (p picture) apply(v viewOrUpdate) picture {
	for y, row := range v.Rows {
		for x := 0; len(row) > 0; x, row = x+row[0], row[2:] {
			for i := 0; i < row[0] && row[1] > 0; i++ {
				p[fmt.Sprint("block", [2]int{x + i, y})] = v.Palette[row[1]-1]
			}
		}
	}
	for _, block := range v.Blocks {
		delete(p, fmt.Sprint("block", block.At))
		if block.Item != nil {
			p[fmt.Sprint("block", block.At)] = *block.Item
		}
	}
	for _, pile := range v.Ground {
		p[fmt.Sprint("pile", pile.At)] = fmt.Sprint(pile.Stacks)
	}
	for _, e := range v.Entities {
		p[e.ID] = fmt.Sprint(e.At)
	}
	for id, at := range v.Moved {
		p[id] = fmt.Sprint(at)
	}
	for _, id := range v.Gone {
		delete(p, id)
	}
	maps.DeleteFunc(p, func(_, value string) bool { return value == "[]" })
	return p
}

func TestAViewPlusUpdatesIsTheNextViewInRandomPlay(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--seed", "1") // as the local world has it
	opened, _, err := launch.Open(launch.Options{})
	require.NoError(t, err)
	watcher := s.Token("main", "watcher")
	look := func() picture {
		return picture{}.apply(servertest.Decode[viewOrUpdate](t, s.As(watcher, "GET "+world+"/view", "").Body))
	}
	kept, ws, random, local, seq := look(), listen(t, s, watcher, ""), randomplay.New(7), opened.World, uint64(0)
	start := maps.Clone(kept)
	for range 40 {
		var batch []byte
		for range 30 {
			request := random.Request(local)
			local = local.SubmitNow(engine.Origin{}, request, func(engine.Result) {})
			batch = engine.AppendJSON(batch, engine.RequestTable(request))
		}
		next := seqOf(t, s.OK(post, string(batch)))
		for _, update := range ws.updates(seq, next) {
			kept.apply(servertest.Decode[viewOrUpdate](t, update.Text))
		}
		seq = next
		require.Equal(t, look(), kept, "at seq %d", seq)
	}
	assert.NotEqual(t, start, kept)
	resumesFromAnywhere := func() {
		for from := uint64(1); from < seq; from += 97 {
			past := picture{}.apply(servertest.Decode[viewOrUpdate](t, s.OK(fmt.Sprint("GET "+world+"/view?at=", from), "").Body))
			for _, update := range listen(t, s, operator, fmt.Sprint("?from=", from)).updates(from, seq) {
				past.apply(servertest.Decode[viewOrUpdate](t, update.Text))
			}
			require.Equal(t, kept, past, "from seq %d", from)
		}
	}
	resumesFromAnywhere()
	s.Kill()
	s.Start() // with an empty journal
	resumesFromAnywhere()
	assert.Contains(t, s.OK(post, `{"type": "inspect"}`).Body, local.Hash())
	replaysExactly(t, s)
}
