package httpapi_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
)

// A transition is two states in a row, and what the slow scan has counted in each.
type transition struct {
	before, after engine.WorldState
	was, is       map[holder]map[string]int
	results       []engine.Result
}

func (tr *transition) anyCount(changed func(where holder, item string) bool) bool {
	for _, counts := range []map[holder]map[string]int{tr.was, tr.is} {
		for where, items := range counts {
			for item := range items {
				if tr.was[where][item] != tr.is[where][item] && changed(where, item) {
					return true
				}
			}
		}
	}
	return false
}

func (tr *transition) anyCell(changed func(cell engine.Cell, was, is string) bool) bool {
	for y := range tr.after.Height() {
		for x := range tr.after.Width() {
			cell := engine.Cell{X: x, Y: y}
			was, _ := tr.before.Block(cell)
			is, _ := tr.after.Block(cell)
			if changed(cell, was.ID(), is.ID()) {
				return true
			}
		}
	}
	return false
}

func describeChest(chest engine.PlacedChest, placed bool) []byte {
	if !placed {
		return nil
	}
	return engine.AppendJSON(nil, engine.Reader{All: true}.Chest(chest))
}

func (tr *transition) changesChest(id string) bool {
	return !bytes.Equal(describeChest(tr.before.Chest(id)), describeChest(tr.after.Chest(id)))
}

func (tr *transition) changesItem(id string) bool {
	return tr.anyCount(func(_ holder, item string) bool { return item == id }) ||
		tr.anyCell(func(_ engine.Cell, was, is string) bool { return was != is && (was == id || is == id) })
}

func (tr *transition) changesAround(x, y, radius float64) bool {
	isNear := func(cell engine.Cell) bool { return cell.Position().Distance(engine.Position{X: x, Y: y}) <= radius }
	return tr.anyCount(func(where holder, _ string) bool { return where.kind == "ground" && isNear(where.cell) }) ||
		tr.anyCell(func(cell engine.Cell, was, is string) bool {
			return isNear(cell) && (was != is || !bytes.Equal(describeChest(tr.before.ChestAt(cell)), describeChest(tr.after.ChestAt(cell))))
		})
}

func (tr *transition) succeeds(holds func(engine.Result) bool) bool {
	return slices.ContainsFunc(tr.results, func(result engine.Result) bool { return result.OK() && holds(result) })
}

func (tr *transition) concerns(id string) bool {
	isIn := func(table engine.Table) bool {
		return table.Field("actor") == engine.String(id) || table.Field("target") == engine.String(id) || table.Field("by") == engine.String(id)
	}
	return tr.anyCount(func(where holder, _ string) bool { return where == holder{kind: "player", id: id} }) ||
		tr.succeeds(func(result engine.Result) bool {
			return isIn(engine.RequestTable(result.Request)) || slices.ContainsFunc(result.Events, func(e engine.Event) bool { return isIn(e.Describe()) })
		})
}

func (p *played) transitions() (all []transition) {
	was, _ := recount(p.states[0])
	for seq := 1; seq <= p.last(); seq++ {
		is, _ := recount(p.states[seq])
		all = append(all, transition{p.states[seq-1], p.states[seq], was, is, p.results[seq]})
		was = is
	}
	return all
}

func seqsOf(found []search.Match) (seqs []int) {
	for _, match := range found {
		seqs = append(seqs, int(match.Seq))
	}
	return seqs
}

// pageThrough returns all that the route finds, seven at a time.
func pageThrough(t *testing.T, s *servertest.Server, query string) (found []search.Match) {
	for cursor := ""; ; {
		reply := s.OK("GET "+world+"/search?limit=7&"+query+cursor, "")
		conformsTo(t, operations(t)["GET /v1/worlds/{world}/search"], reply)
		page := servertest.Decode[search.Page](t, reply.Body)
		found = append(found, page.Matches...)
		if page.Cursor == 0 {
			return found
		}
		cursor = fmt.Sprint("&cursor=", page.Cursor)
	}
}

// clockTime is exact in a trail, but only close where a row of like requests is replayed from the log.
var clockTime = regexp.MustCompile(`"time":"[^"]*"`)

func TestLogFindsWhatAPlainScanOfEveryStateFinds(t *testing.T) {
	t.Parallel()
	p := playAtRandom(t, 7)
	player := slices.Sorted(maps.Keys(p.states[p.last()].Statistics(0).Players))[0]
	isType := func(name string) func(*transition) bool {
		return func(tr *transition) bool {
			return tr.succeeds(func(result engine.Result) bool { return result.Request.Type() == name })
		}
	}
	transitions := p.transitions()
	scan := func(holds func(*transition) bool) (seqs []int) {
		for i := range transitions {
			if holds(&transitions[i]) {
				seqs = append(seqs, i+1)
			}
		}
		return seqs
	}
	scans := map[string]func(*transition) bool{
		"--chest near":             func(tr *transition) bool { return tr.changesChest("near") },
		"--chest far":              func(tr *transition) bool { return tr.changesChest("far") },
		"--item stone":             func(tr *transition) bool { return tr.changesItem("stone") },
		"--item crate --item wood": func(tr *transition) bool { return tr.changesItem("crate") || tr.changesItem("wood") },
		"--item coin": func(tr *transition) bool {
			return tr.changesItem("coin") || tr.changesItem("penny") || tr.changesItem("pence")
		},
		"--cell 0,2":              func(tr *transition) bool { return tr.changesAround(0, 2, 0) },
		"--cell 4,3 --radius 2.5": func(tr *transition) bool { return tr.changesAround(4, 3, 2.5) },
		"--type mine":             isType("mine"),
		"--type rain":             isType("rain"),
		"--type reload":           func(tr *transition) bool { return tr.results == nil },
		"--player " + player:      func(tr *transition) bool { return tr.concerns(player) },
		"--chest near --type tax": func(tr *transition) bool { return tr.changesChest("near") && isType("tax")(tr) },
	}
	for flags, holds := range scans {
		want := scan(holds)
		require.NotEmpty(t, want, flags)
		served := command(p.Server, "", "log --json "+flags).OK(t)
		assert.Equal(t, want, seqsOf(decodeLines[search.Match](t, served)), flags)
		stored := testkit.Run("", "log --json --data "+p.Data+" "+flags).OK(t)
		assert.Equal(t, clockTime.ReplaceAllString(served, ""), clockTime.ReplaceAllString(stored, ""), flags)
	}

	oldestFirst := pageThrough(t, p.Server, "item=stone")
	assert.Equal(t, scan(scans["--item stone"]), seqsOf(oldestFirst))
	newestFirst := pageThrough(t, p.Server, "item=stone&order=newest")
	slices.Reverse(newestFirst)
	assert.Equal(t, seqsOf(oldestFirst), seqsOf(newestFirst))
	some := seqsOf(oldestFirst[3 : len(oldestFirst)-3])
	assert.Equal(t, some, seqsOf(pageThrough(t, p.Server, fmt.Sprintf("item=stone&from=%d&to=%d", some[0], some[len(some)-1]))))

	p.Stop()
	withTrails := testkit.Run("", "log --json --item stone --data "+p.Data).OK(t)
	execute(t, p.Server, `UPDATE trails SET data = 'damaged'`)
	replayed := testkit.Run("", "log --json --item stone --data "+p.Data).OK(t)
	assert.Equal(t, seqsOf(decodeLines[search.Match](t, withTrails)), seqsOf(decodeLines[search.Match](t, replayed)))
}

// startCamp has ada and mallory in the built-in world, and returns their tokens.
func startCamp(t *testing.T) (s *servertest.Server, ada, mallory string) {
	s = servertest.Start(t, "--seed", "1")
	ada, mallory = s.Token("main", "ada"), s.Token("main", "mallory")
	s.As(ada, post, `{"type": "join"}`)
	s.As(mallory, post, `{"type": "join"}`)
	return s, ada, mallory
}

func TestLogSaysWhoAndWhen(t *testing.T) {
	t.Parallel()
	started := time.Now().Truncate(time.Millisecond)
	s, ada, mallory := startCamp(t)
	s.As(mallory, post, `{"type": "loot", "container": "camp", "index": 0}`)
	s.As(ada, post, `{"type": "loot", "container": "camp", "index": 0}`)
	time.Sleep(2 * time.Millisecond)
	between := time.Now()
	time.Sleep(2 * time.Millisecond)
	s.OK(post+"?as=mallory", `{"type": "store", "container": "camp"}`)
	s.OK(post, `{"type": "loot", "actor": "ada", "container": "camp", "index": 0}`)

	command(s, "", "log --json --chest camp --item wood").Prints(t,
		`{"seq": 3, "tick": 0, "by": "mallory", "type": "loot", "changes": [{"kind": "chest", "holder": "camp", "item": "wood"}, {"kind": "player", "holder": "mallory"}]}`,
		`{"seq": 5, "by": "mallory", "operator": true}`,
		`{"seq": 6, "operator": true}`)
	assert.Regexp(t, `(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d  seq 3  tick 0  mallory  loot: chest camp -(\d+) wood; mallory \+\d+ wood
.*  \(operator as mallory\)  store: .*
.*  \(operator\)  loot: `, command(s, "", "log --chest camp").OK(t))
	for _, match := range pageThrough(t, s, "") {
		assert.WithinRange(t, match.Time, started, time.Now())
	}
	at := url.QueryEscape(between.Format(time.RFC3339Nano))
	assert.Equal(t, []int{5, 6}, seqsOf(pageThrough(t, s, "since="+at)))
	assert.Equal(t, []int{1, 2, 3, 4}, seqsOf(pageThrough(t, s, "until="+at)))
	assert.Equal(t, []int{1, 6}, seqsOf(pageThrough(t, s, "player=ada")))
	assert.Equal(t, []int{1, 4, 6}, seqsOf(pageThrough(t, s, "player=ada&rejected=true")))
	command(s, "", "log --json --since 1h --newest --limit 1").Prints(t, `{"seq": 6}`)
	assert.Contains(t, command(s, "", "log --until 2d").Stderr, "Nothing matches")

	for flags, want := range map[string]string{
		"--chest cmap": `did you mean "camp"`, "--player adda": `did you mean "ada"`, "--item wod": `did you mean "wood"`,
		"--type lot": `did you mean "loot"`, "--cell 3": "X,Y", "--radius 2": "needs a cell", "--since 40": "--from", "--to 99": "from seq 0 to 6",
	} {
		command(s, "", "log "+flags).Refused(t, want)
	}
	refused(t, s.As(operator, "GET "+world+"/search?chest=cmap", ""), 400, `did you mean "camp"`)
	command(s, "", "log --token "+ada).Refused(t, "operator")
}

func TestATickAfterALongWaitHasItsOwnTime(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	for _, wait := range []time.Duration{0, 0, 0, 4100 * time.Millisecond} {
		time.Sleep(wait)
		s.OK(post, `{"type": "tick"}`)
	}
	type entry struct {
		UnixMS int64 `json:"unix_ms"`
	}
	log := decodeLines[entry](t, s.OK("GET "+world+"/log", "").Body)
	assert.Greater(t, log[4].UnixMS-log[3].UnixMS, int64(2000))
}

func TestReleasedInputsAreFoundAndShowNoTime(t *testing.T) {
	t.Parallel()
	s := unpackReleased(t, "testdata/released/schema2.db.gz")
	s.Start()
	old := pageThrough(t, s, "type=join")
	require.NotEmpty(t, old)
	for _, match := range old {
		assert.Zero(t, match.Time)
	}
	seq := seqOf(t, s.OK(post, `{"type": "join", "actor": "newcomer"}`))
	assert.Equal(t, []int{int(seq)}, seqsOf(pageThrough(t, s, "type=join&until=2999-01-01T00:00:00Z")))
}

func TestReplayWithoutAGrieferKeepsTheOthersBuilding(t *testing.T) {
	t.Parallel()
	s, ada, mallory := startCamp(t)
	s.As(ada, post, `{"type": "mine", "at": [17, 8]} {"type": "loot", "container": "inventory", "index": 0} {"type": "place", "at": [21, 7]}`)
	s.As(mallory, post, `{"type": "mine", "at": [21, 7]} {"type": "loot", "container": "camp", "index": 0} {"type": "leave"}`)
	s.As(ada, post, `{"type": "move", "at": [20, 7]} {"type": "mine", "at": [17, 7]} {"type": "loot", "container": "inventory", "index": 0} {"type": "place", "at": [21, 6]}`)
	look := func(name string) string {
		return s.OK("POST /v1/worlds/"+name+"/requests", `{"type": "inspect", "at": [21, 7]} {"type": "inspect", "at": [21, 6]} {"type": "inspect", "target": "camp"}`).Body
	}
	matches(t, `{"results": [{"output": {"block": null}}, {"output": {"block": "wood"}}, {}]}`, look("main"))

	report := command(s, "", "replay --without mallory")
	assert.Equal(t, 1, report.Status, report.Stderr)
	for _, part := range []string{"Without the 2 inputs that mallory sent", `block [21, 7]: nothing -> "wood"`, "chest camp", "mallory: wood"} {
		assert.Contains(t, report.Stdout, part)
	}
	assert.Contains(t, command(s, "", "replay --without mallory --from 8").OK(t), "The final state is the same")

	command(s, "", "replay --without mallory --fork remote").OK(t)
	testkit.Run("", "replay --without mallory --fork local --data "+s.Data).OK(t)
	for _, name := range []string{"remote", "local"} {
		matches(t, `{"results": [{"output": {"block": "wood"}}, {"output": {"block": "wood"}}, {}]}`, look(name))
		assert.Contains(t, look(name), `"item":"wood"`)
		matches(t, `{"players": ["ada"]}`, s.OK("GET /v1/worlds/"+name, "").Body)
	}
	assert.NotContains(t, look("main"), `"item":"wood"`)

	command(s, "", "replay --without malory").Refused(t, `did you mean "mallory"`)
	command(s, "", "replay --without mallory --fork local").Refused(t, "exists")
	command(s, "", "replay --fork other").Refused(t, "--without")
}

// BenchmarkSearch looks for one chest among 100 that are in use throughout 1,000,000 inputs.
func BenchmarkSearch(b *testing.B) {
	const players, inputs = 100, 1_000_000
	s, tokens := startField(b, 1, "--tick-rate", "0")
	var round strings.Builder
	for i := range players {
		s.OK(post, fmt.Sprintf(`{"type": "join", "actor": "keeper%d", "at": [%d, 5], "cursor": {"item": "chest"}, "inventory": [{"item": "stone"}]}
			{"type": "place", "actor": "keeper%[1]d", "at": [%[2]d, 6], "id": "box%[1]d"} {"type": "loot", "actor": "keeper%[1]d", "container": "inventory"}`, i, 2*i))
		for _, request := range []string{`"store", "container": "box%[1]d"`, `"move", "at": [%[2]d, 4]`, `"loot", "container": "box%[1]d"`, `"move", "at": [%[2]d, 5]`} {
			fmt.Fprintf(&round, `{"actor": "keeper%[1]d", "type": `+request+"}\n", i, 2*i)
		}
	}
	round.WriteString(`{"type": "tick"}`)
	for range inputs / (10 * 4 * players) {
		require.NotContains(b, s.OK(post, strings.Repeat(round.String(), 10)).Body, `"ok":false`)
	}
	timed := func(work func()) float64 {
		started := time.Now()
		work()
		return time.Since(started).Seconds()
	}
	find := func() {
		require.Equal(b, inputs/players/2+1, strings.Count(command(s, "", "log --chest box42").OK(b), "\n"))
	}
	postsWhile := func(work func()) (seconds []float64) {
		done := make(chan struct{})
		go func() {
			defer close(done)
			work()
		}()
		for moves := 0; ; moves++ {
			select {
			case <-done:
				return seconds
			case <-time.After(20 * time.Millisecond):
				seconds = append(seconds, timed(func() { s.As(tokens[0], post, `{"type": "move", "at": `+stand(0, moves)+`}`) }))
			}
		}
	}
	for b.Loop() {
		var searches, replays, ratios []float64
		for i := range 3 {
			searches = append(searches, timed(find))
			replays = append(replays, timed(func() { testkit.Run("", "replay --data "+s.Data).OK(b) }))
			ratios = append(ratios, searches[i]/replays[i])
		}
		calm := postsWhile(func() { time.Sleep(3 * time.Second) })
		busy := postsWhile(func() {
			for range 10 {
				find()
			}
		})
		b.ReportMetric(median(searches), "search-s")
		b.ReportMetric(median(replays), "replay-s")
		b.ReportMetric(median(ratios), "search/replay")
		b.ReportMetric(1000*median(calm), "calm-post-ms")
		b.ReportMetric(1000*median(busy), "post-ms")
		b.ReportMetric(1000*slices.Max(busy), "slowest-post-ms")
	}
}
