package httpapi_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// A hoard is a server of the packs that keep data on things, with ada, bob and a rat in the world.
type hoard struct {
	*servertest.Server
	t      *testing.T
	tokens map[string]string
	seq    uint64
}

func startHoard(t *testing.T) *hoard {
	t.Helper()
	s := servertest.Start(t, "--pack", "testdata/hoard", "--pack", "testdata/mirror", "--world", "testdata/hoard/world.toml", "--player-rate", "100000")
	h := &hoard{Server: s, t: t, tokens: map[string]string{"ada": s.Token("main", "ada"), "bob": s.Token("main", "bob")}}
	h.send(`{"type": "join", "actor": "ada", "speed": 9} {"type": "join", "actor": "bob", "speed": 9} {"type": "spawn", "mob": "rat", "id": "rat", "at": [1, 1]}`)
	return h
}

// send posts a batch as the operator, of which nothing may be rejected.
func (h *hoard) send(batch string) string {
	h.t.Helper()
	r := h.OK(post, batch)
	require.NotContains(h.t, r.Body, `"ok":false`)
	h.seq = seqOf(h.t, r)
	return r.Body
}

// heard sends a batch, and returns the updates about it on each stream.
func (h *hoard) heard(batch string, streams ...*socket) (each []string) {
	h.t.Helper()
	from := h.seq
	h.send(batch)
	for _, ws := range streams {
		each = append(each, texts(ws.updates(from, h.seq)))
	}
	return each
}

func (h *hoard) listen(player string) *socket { return listen(h.t, h.Server, h.tokens[player], "") }

// console types a line, and returns the reply with its state decoded.
func (h *hoard) console(player, line string) string {
	h.t.Helper()
	r := h.As(h.tokens[player], "POST "+world+"/console", fmt.Sprintf(`{"line": %q}`, line))
	require.Equal(h.t, 200, r.Status, r.Body)
	require.NotContains(h.t, r.Body, `"faults"`)
	return r.Body + string(servertest.Decode[struct{ State []byte }](h.t, r.Body).State)
}

// sightsOf returns all the ways in which a player can ask about an entity or a chest, but for a stream.
func (h *hoard) sightsOf(player, id string) map[string]string {
	return map[string]string{
		"inspect": h.As(h.tokens[player], post, fmt.Sprintf(`{"type": "inspect", "target": %q}`, id)).Body,
		"view":    h.As(h.tokens[player], "GET "+world+"/view", "").Body,
		"console": h.console(player, `{"type": "inspect"}`),
	}
}

func randomHoarding(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	at := fmt.Sprintf(`"at": [%d, %d]`, random.IntN(6), random.IntN(3))
	target := fmt.Sprintf(`"target": %q`, pick("ada", "bob", "rat", "box"))
	container := fmt.Sprintf(`"container": %q`, pick("inventory", "box"))
	return pick(
		`"type": "treasure"`, `"type": "flaunt"`, `"type": "plot"`, `"type": "drop"`, `"type": "pick_up"`, `"type": "join"`,
		`"type": "mark", `+at, `"type": "mark", `+target, `"type": "inspect", `+at, `"type": "inspect", `+target,
		`"type": "inspect", "at": [2, 1]`, `"type": "place", `+at, `"type": "mine", `+at, `"type": "interact", `+at,
		`"type": "store", `+container, fmt.Sprintf(`"type": "loot", "index": %d, %s`, random.IntN(3), container),
	)
}

func TestNoPlayerIsSentAttachedDataInRandomPlay(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	start := h.seq
	live := h.listen("ada")
	random := rand.New(rand.NewPCG(13, 1))
	sent := map[string]string{} // to players, by way
	var toOperator string
	for i := range 150 {
		player := []string{"ada", "bob"}[random.IntN(2)]
		request := fmt.Sprintf(`{%s, "request_id": %d}`, randomHoarding(random), i)
		for _, way := range []string{"result", "receipt"} {
			r := h.As(h.tokens[player], post, request)
			require.Equal(t, 200, r.Status, r.Body)
			sent[way] += r.Body
		}
		sent["console"] += h.console(player, "{"+randomHoarding(random)+"}")
		sent["view"] += h.As(h.tokens[player], "GET "+world+"/view", "").Body
		if i%10 == 0 {
			sent["stream"] += texts(live.updates(start, h.tick()))
			start = h.seq
			toOperator += h.OK("GET "+world+"/view", "").Body
		}
	}
	h.Kill()
	h.Start() // so that the stream comes from the log
	sent["replayed stream"] = texts(listen(t, h.Server, h.tokens["bob"], "?from=0").updates(0, h.seq))
	for way, text := range sent {
		text = strings.NewReplacer("secret_luck", "", "secret_mana", "").Replace(text) // their own
		assert.NotRegexp(t, `.{0,80}(secret_|"timer"|"data"|\$sealed)`, text, way)
		assert.Contains(t, text, `"label":"Star"`, way)
	}
	for _, shown := range []string{`"slots":\[{"count":1,"data":{"hoard":{"note":"secret_on_crate`, `"note":"secret_\d+"}},"effects":\[\],"hp":500`, `"grown":"secret_`, `"timer":`} {
		assert.Regexp(t, shown, toOperator, "the play must have made such data")
	}
	replaysExactly(t, h.Server)
}

// tick lets a tick pass, and returns its seq.
func (h *hoard) tick() uint64 {
	h.send(`{"type": "tick"}`)
	return h.seq
}

func TestTheOperatorSeesDataAndTimers(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	ws := listen(t, h.Server, operator, "")
	for _, c := range []struct{ batch, update, difference string }{
		{`{"type": "mark", "target": "rat"}`, `"entities":[{"at":[1,1],"data":{"hoard":{"note":"secret_`, `mob rat data: nothing -> {"hoard":`},
		{`{"type": "move", "actor": "rat", "at": [0, 0]}`, `"moved":{"rat":[0,0]}`, "mob rat at: [1,1] -> [0,0]"},
		{`{"type": "mark", "target": "rat"} {"type": "move", "actor": "rat", "at": [0, 1]}`, `"entities":[{"at":[0,1],"data":`, "mob rat data.hoard.note: "},
		{`{"type": "mark", "target": "box"}`, `"attached":[{"at":[3,0],"data":{"hoard":`, "block [3, 0] data: nothing -> "},
		{`{"type": "tick", "repeat": 3}`, `{"at":[1,2],"data":{"hoard":{"grown":"secret_3"}},"timer":6}`, "block [1, 2] timer: 3 -> 6"},
		{`{"type": "mine", "actor": "ada", "at": [1, 2]}`, `"attached":[{"at":[1,2]}]`, "block [1, 2] timer: 6 -> nothing"},
		{`{"type": "treasure", "actor": "ada"}`, "secret_on_gem", `player ada inventory[1]: nothing -> {"bar":0.5,"count":1,"data":`},
		{`{"type": "drop", "actor": "ada"}`, `"ground":[{"at":[2,1],"stacks":[{"count":1,"data":`, "secret_on_crate"},
		{`{"type": "grant", "target": "bob", "role": "mayor"}`, `"roles":["mayor"]`, `player bob roles: nothing -> ["mayor"]`},
		{`{"type": "tire", "actor": "bob", "gauge": "secret_mana"}`, `"secret_mana":6`, "player bob gauges.secret_mana: 10 -> 6"},
	} {
		from := h.seq
		assert.Contains(t, h.heard(c.batch, ws)[0], c.update)
		assert.Contains(t, command(h.Server, "", fmt.Sprintf("diff %d %d", from, h.seq)).Stdout, c.difference)
	}
	matches(t, `{"attached": [{"at": [3, 0]}, {"at": [4, 2], "timer": 6}]}`, h.OK("GET "+world+"/view", "").Body)
	matches(t, `{"players": {"ada": {"items": {"gem": 1}}}}`, h.OK("GET "+world+"/stats", "").Body)
}

func TestStatsGaugesAndRolesAreTheirOwnersUnlessPublic(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	ada, bob := h.listen("ada"), h.listen("bob")
	private := h.heard(`{"type": "tire", "actor": "bob", "gauge": "secret_mana"} {"type": "grant", "target": "bob", "role": "secret_agent"}`, ada, bob)
	assert.NotContains(t, private[0], "bob")
	assert.Contains(t, private[1], `"gauges":{"fame":10,"secret_mana":6}`)
	assert.Contains(t, private[1], `"roles":["secret_agent"]`)
	public := h.heard(`{"type": "tire", "actor": "bob", "gauge": "fame"}`, ada, bob)
	assert.Contains(t, public[0], `"gauges":{"fame":6}`)
	assert.Contains(t, public[0], `"max_fame":10`)
	assert.NotContains(t, public[0], "secret")
	for _, update := range h.heard(`{"type": "tick", "repeat": 2}`, ada, bob) {
		assert.NotContains(t, update, "fame", "regeneration is in no update")
	}
	h.send(`{"type": "leave", "actor": "ada"}`) // so that she has no stats of her own to see
	for way, text := range h.sightsOf("ada", "bob") {
		assert.Contains(t, text, `"gauges":{"fame":7}`, way)
		assert.NotContains(t, text, "secret", way)
	}
}

func TestAnOpenGuardCoversSight(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	ada := h.listen("ada")
	const open, closed = `"kind":"chest","slots":[{"count":5`, `"kind":"chest"}`
	for _, c := range []struct{ batch, want string }{
		{`{"type": "move", "actor": "ada", "at": [3, 1]}`, open},
		{`{"type": "claim", "actor": "bob", "chest": "box"}`, closed},
		{`{"type": "grant", "target": "ada", "role": "mayor"}`, open},
		{`{"type": "revoke", "target": "ada", "role": "mayor"}`, closed},
	} {
		assert.Contains(t, h.heard(c.batch, ada)[0], c.want, c.batch)
		for way, text := range h.sightsOf("ada", "box") {
			assert.Contains(t, text, c.want, way)
		}
	}
	assert.NotContains(t, h.heard(`{"type": "loot", "actor": "bob", "container": "box"}`, ada)[0], "chests", "she is not told that it changed")
	assert.Contains(t, h.heard(`{"type": "tick", "repeat": 1000}`, ada)[0], `"kind":"chest","slots":`, "the claim has lapsed")
}

func TestTheBlockGameSaysThatAChestIsClosed(t *testing.T) {
	t.Parallel()
	folder := t.TempDir() + "/lock"
	testkit.Write(t, testkit.Files{
		folder + "/pack.toml":        `depends = ["base"]`,
		folder + "/scripts/lock.lua": `sandbox.guard("open", function(ctx) ctx.refuse("locked") end)`,
	})
	s := servertest.Start(t, "--pack", folder)
	assert.Contains(t, command(s, "o\n", "play --token "+s.Token("main", "ada")).OK(t), "You may not look inside.")
}

func TestAStreamAsksGuardsOnlyWhenItMust(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	h.send(`{"type": "mine", "actor": "ada", "at": [1, 2]} {"type": "mine", "actor": "ada", "at": [4, 2]} {"type": "move", "actor": "bob", "at": [0, 2]}`)
	ada := h.listen("ada")
	asked := func(batch string) (calls int) {
		h.heard(batch, ada)
		type scripts struct {
			Profile []struct {
				Hook  string
				Calls int
			}
		}
		for _, hook := range servertest.Decode[scripts](t, h.OK("GET "+world+"/scripts", "").Body).Profile {
			if strings.Contains(hook.Hook, "guard") {
				calls += hook.Calls
			}
		}
		return calls
	}
	assert.Equal(t, 1, asked(`{"type": "mark", "target": "rat"}`))
	assert.Equal(t, 1, asked(`{"type": "tick", "repeat": 19} {"type": "move", "actor": "bob", "at": [0, 1]} {"type": "hit", "actor": "bob", "target": "rat"}`))
	assert.Equal(t, 2, asked(`{"type": "tick"}`))
}

func TestWhoHearsWhatIsSaid(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	h.tokens["eve"] = h.Token("main", "eve")
	streams := []*socket{h.listen("ada"), h.listen("bob"), h.listen("eve")}
	for batch, want := range map[string][]bool{
		`{"type": "say", "actor": "ada", "text": "psst"}`:              {true, true, true},
		`{"type": "say", "actor": "ada", "text": "psst", "to": "bob"}`: {true, true, false},
	} {
		for i, update := range h.heard(batch, streams...) {
			assert.Equal(t, want[i], strings.Contains(update, "psst"), "%s, listener %d", batch, i)
		}
	}
	assert.Contains(t, h.heard(`{"type": "hit", "actor": "ada", "target": "rat"}`, streams...)[2], `"by":"ada","cause":"hit","at":[1,1]`)
}

func TestARoleCannotBeGotRound(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	h.send(`{"type": "grant", "target": "bob", "role": "mayor"}`)
	for _, request := range []string{`{"type": "decree"}`, `{"type": "DECREE", "ACTOR": "ada"}`, `{"Type": "Decree", "\u0041ctor": "ada"}`} {
		matches(t, `{"results": [{"code": "no_role"}]}`, h.As(h.tokens["ada"], post, request).Body)
		assert.Contains(t, h.console("ada", request), "no_role")
	}
	refused(t, h.As(h.tokens["ada"], post, `{"type": "decree", "Actor": "bob"}`), 403, "you are ada")
	refused(t, h.As(h.tokens["ada"], post, `{"type": "decree", "actor": "ada", "ACTOR": "bob"}`), 400, "repeated")
	matches(t, `{"results": [{"output": "so be it"}]}`, h.As(h.tokens["bob"], post, `{"type": "decree"}`).Body)
}

func TestRunTellsTheNewRequestsAlikeOnAServer(t *testing.T) {
	t.Parallel()
	const batch = `{"type": "join", "actor": "ada"}
		{"type": "join", "actor": "bob"}
		{"type": "say", "actor": "ada", "text": "a\u001b[2J\nb", "to": "bob"}
		{"type": "interact", "actor": "ada", "at": [1, 2]}
		{"type": "grant", "target": "ada", "role": "mayor"}
		{"type": "revoke", "target": "ada", "role": "mayor"}
		{"type": "hit", "actor": "ada", "target": "bob"}
		{"type": "mine", "actor": "ada", "at": [1, 2]}`
	const want = `    1  join        ada joined
    2  join        bob joined
    3  say         ada said to bob: a\x1b[2J\nb
    4  interact    ada interacted with the block at [1, 2]; "rustle"
    5  grant       ada has the role mayor
    6  revoke      ada no longer has the role mayor
    7  hit         ada hit bob; bob lost 1 HP
    8  mine        ada mined wheat at [1, 2]
`
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	s := servertest.Start(t, "--pack", "testdata/hoard")
	assert.Contains(t, squeezed(testkit.Run(batch, "run --pack testdata/hoard -").OK(t)), squeezed(want))
	assert.Contains(t, squeezed(command(s, batch, "run -").OK(t)), squeezed(want))
}

func TestAReloadInstallsOnceArmsTimersAndReplays(t *testing.T) {
	t.Parallel()
	h := startHoard(t)
	packs := func(script string) string {
		original := h.OK("GET "+world+"/packs?at=0", "").Body
		return strings.Replace(original, `"scripts/hoard.lua":`, fmt.Sprintf(`"scripts/later.lua": %q, "scripts/hoard.lua":`, script), 1)
	}
	const later = `sandbox.install(function(ctx) ctx.data.installs = (ctx.data.installs or 0) + 1 end)
		sandbox.item("crate", { override = true, timer = { 2, 9 }, on_timer = function(ctx, at) ctx.data_of(at).rang = true end })`
	h.send(`{"type": "treasure", "actor": "ada"} {"type": "mark", "target": "box"} {"type": "tire", "actor": "ada", "gauge": "fame"}`)
	h.OK("PUT "+world+"/packs", packs(later))
	assert.Contains(t, h.send(`{"type": "inspect", "target": "box"}`), `"timer":`)
	h.OK("PUT "+world+"/packs", packs(later+" -- edited"))
	assert.Contains(t, h.send(`{"type": "tick", "repeat": 9} {"type": "inspect", "target": "box"}`), `"rang":true`)
	assert.Contains(t, h.send(`{"type": "inspect", "data": "hoard"}`), `"installs":1`)

	h.OK("PUT "+world+"/packs", `{"packs": [{"name": "bare", "files": {"items/a.toml": "gem.kind = 'material'"}}]}`)
	assert.Contains(t, h.send(`{"type": "inspect", "target": "ada"}`), `"gauges":{"fame":10,"secret_mana":10}`)
	assert.NotRegexp(t, "secret|gauges", h.As(h.tokens["ada"], post, `{"type": "inspect", "target": "ada"}`).Body)
	saved := t.TempDir() + "/away.json"
	testkit.Write(t, testkit.Files{saved: h.OK("GET "+world+"/state", "").Body})
	h.OK("PUT "+world+"/packs", packs(later))
	back := h.send(`{"type": "inspect", "data": "hoard"} {"type": "inspect", "target": "ada"}`)
	assert.Contains(t, back, `"installs":1`)
	assert.Contains(t, back, "secret_on_gem")
	h.Kill()
	replaysExactly(t, h.Server)

	assert.Regexp(t, `gauges: fame \(2\), secret_mana \(2\); packs' data and timers: hoard \(\d+\)`, testkit.Run("", "stats "+saved).Stderr)
	assert.Contains(t, testkit.Run("", "show --json "+saved).OK(t), `{"at":[1,2],"item":"wheat","data":{"hoard":`)
	testkit.Run("", "run --purge-unknown --save "+saved).OK(t)
	assert.NotRegexp(t, "secret|fame|hoard|timer", testkit.ReadFile(t, saved))
	assert.Contains(t, testkit.ReadFile(t, saved), "Star", "a label belongs to no pack")
}
