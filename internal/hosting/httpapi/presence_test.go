package httpapi_test

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

const (
	play  = "POST " + world + "/console"
	brief = "--grace=100ms"
	never = "--grace=1h"
)

func playersIn(t testing.TB, s *servertest.Server) []string {
	return servertest.Decode[wire.World](t, s.OK("GET "+world, "").Body).Players
}

func listed(t testing.TB, s *servertest.Server, id string) wire.Player {
	all := servertest.Decode[wire.Players](t, s.OK("GET "+world+"/players", "").Body).Players
	i := slices.IndexFunc(all, func(p wire.Player) bool { return p.ID == id })
	require.NotEqual(t, -1, i, id)
	return all[i]
}

func await(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for started := time.Now(); !condition(); time.Sleep(10 * time.Millisecond) {
		require.Less(t, time.Since(started), patience, what)
	}
}

func awaitLeaving(t testing.TB, s *servertest.Server, player string) {
	t.Helper()
	await(t, player+" leaves", func() bool { return !slices.Contains(playersIn(t, s), player) })
}

// A tab is a stream that has a name, and that reads on so as to answer pings.
type tab struct {
	*socket
	server *servertest.Server
	player string
	hello  string
}

func openTab(t testing.TB, s *servertest.Server, player, name string) tab {
	t.Helper()
	ws := dial(t, s, s.Token("main", player), world+"/events?client="+name)
	hello := ws.until("hello").Text
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = ws.Read(t.Context())
		}
	}()
	return tab{ws, s, player, hello}
}

func sitDown(t testing.TB, s *servertest.Server, player, name string) tab {
	t.Helper()
	opened := openTab(t, s, player, name)
	require.Equal(t, 200, s.As(s.Token("main", player), play, `{"start": true, "client": "`+name+`"}`).Status)
	return opened
}

// close returns once the server has noticed.
func (tb tab) close() {
	before := listed(tb.t, tb.server, tb.player).Connections
	_ = tb.CloseNow()
	await(tb.t, "the stream ends", func() bool { return listed(tb.t, tb.server, tb.player).Connections < before })
}

// outwaitGrace returns once a countdown that starts now has run out, and so have all earlier ones.
func outwaitGrace(t testing.TB, s *servertest.Server) {
	t.Helper()
	sitDown(t, s, "witness", "w").close()
	awaitLeaving(t, s, "witness")
}

func TestAPlayerStaysUntilTheirLastTabIsGone(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, brief)
	first, second := sitDown(t, s, "ada", "one"), sitDown(t, s, "ada", "two")
	first.close()
	s.As(s.Token("main", "ada"), play, `{"stop": true}`) // as a released client does
	s.As(s.Token("main", "ada"), play, `{"stop": true, "client": "one"}`)
	s.OK(play, `{"stop": true, "player": "ada"}`)
	outwaitGrace(t, s)
	assert.Equal(t, []string{"ada"}, playersIn(t, s))

	second.close()
	awaitLeaving(t, s, "ada")
	log := s.OK("GET "+world+"/log", "").Body
	assert.Equal(t, 1, strings.Count(log, `{"actor":"ada","type":"leave"}`), log)
	assert.NotContains(t, openTab(t, s, "ada", "two").hello, "seated")
	replaysExactly(t, s)
}

func TestProgramsThatPostOrListenAreNeverGotUp(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, brief)
	s.As(s.Token("main", "poster"), play, `{"start": true}`)
	listener, piped := openTab(t, s, "listener", ""), openTab(t, s, "piped", "")
	s.As(s.Token("main", "listener"), post, `{"type": "join"}`)
	s.As(s.Token("main", "piped"), play, `{"start": true, "piped": true}`)
	listener.close()
	piped.close()
	outwaitGrace(t, s)
	assert.Equal(t, []string{"listener", "piped", "poster"}, playersIn(t, s))
}

func TestAReleasedTerminalQuitsAtOnceAndIsMissedWhenItIsLost(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, brief)
	stream := sitDown(t, s, "ada", "")
	s.As(s.Token("main", "ada"), play, `{"stop": true}`)
	assert.Empty(t, playersIn(t, s))
	s.As(s.Token("main", "ada"), play, `{"start": true}`)
	require.Equal(t, []string{"ada"}, playersIn(t, s))
	stream.close()
	awaitLeaving(t, s, "ada")
}

func TestSeatsOutliveAReloadAndACrash(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, never)
	sitDown(t, s, "ada", "one").close()
	matches(t, `{"seated": true}`, openTab(t, s, "ada", "two").hello)
	s.As(s.Token("main", "bot"), post, `{"type": "join"}`)
	s.Kill()
	s.Start()
	matches(t, `{"seated": true}`, openTab(t, s, "ada", "two").hello)
	s.Stop()
	s.Start(brief)
	awaitLeaving(t, s, "ada")
	assert.Equal(t, []string{"bot"}, playersIn(t, s))
}

func TestWithoutAConsoleGettingUpIsLeaving(t *testing.T) {
	t.Parallel()
	bare := t.TempDir() + "/bare"
	testkit.Write(t, testkit.Files{bare + "/pack.toml": ""})
	s := servertest.Start(t, "--pack", bare, brief)
	s.OK(post, `{"type": "join", "actor": "ada"} {"type": "join", "actor": "bob"}`)
	sitDown(t, s, "bob", "one")
	s.As(s.Token("main", "bob"), play, `{"stop": true, "client": "one"}`)
	assert.Equal(t, []string{"ada"}, playersIn(t, s))
	sitDown(t, s, "ada", "one").close()
	awaitLeaving(t, s, "ada")
}

func TestAStopThatFailsLeavesNobodyInForGood(t *testing.T) {
	t.Parallel()
	broken := t.TempDir() + "/broken"
	testkit.Write(t, testkit.Files{broken + "/pack.toml": "", broken + "/scripts/c.lua": `sandbox.console { stop = function() error("oops") end }`})
	s := servertest.Start(t, "--pack", broken, brief)
	s.OK(post, `{"type": "join", "actor": "ada"}`)
	sitDown(t, s, "ada", "one").close()
	awaitLeaving(t, s, "ada")
	assert.Contains(t, s.Log(), "oops")
}

func TestARevokedPlayerIsGotUpAndToldWhy(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, never)
	token := s.Token("main", "ada")
	stream := listen(t, s, token, "?client=one")
	s.As(token, play, `{"start": true}`)
	refused(t, s.As(operator, "DELETE "+world+"/tokens/ada?reason="+strings.Repeat("x", 257), ""), 400, "256 bytes")
	s.OK("DELETE "+world+"/tokens/ada?reason="+url.QueryEscape("the season is over"), "")
	const told = "the operator has revoked this token: the season is over"
	assert.Contains(t, stream.until("error").Text, told)
	assert.Empty(t, playersIn(t, s))
	s.Stop()
	s.Start()
	refused(t, s.As(token, "GET /v1/me", ""), 401, told)
	refused(t, s.As(token, post, `{"type": "join"}`), 401, told)
	refused(t, s.As("another", "GET /v1/me", ""), 401, "mistyped")
}

func TestTheOperatorActingAsAPlayerHasTheirViewAndRights(t *testing.T) {
	t.Parallel()
	s, tokens := startWithSecrets(t)
	for _, route := range []string{"/view", "/content"} {
		assert.Equal(t, s.As(tokens.player, "GET "+world+route, "").Body, s.OK("GET "+world+route+"?as=ada", "").Body)
	}
	assert.Contains(t, s.OK("GET "+world+"/view?player=ada", "").Body, "secret_gem")
	assertNoSecrets(t, s.OK(post+"?as=ada", `{"type": "inspect", "target": "bob"}`).Body, "inspect")
	assertNoSecrets(t, s.OK(play+"?as=ada", `{"line": "{\"type\": \"inspect\", \"target\": \"bob\"}"}`).Body, "console")
	stream := listen(t, s, operator, "?as=ada")
	seq := seqOf(t, s.OK(post, `{"type": "confide", "actor": "bob", "text": "secret_plan"}`))
	assertNoSecrets(t, texts(stream.updates(seq-1, seq)), "stream")

	refused(t, s.As(operator, post+"?as=ada", `{"type": "tick"}`), 403, "for the operator")
	refused(t, s.As(operator, post+"?as=ada", `{"type": "leave", "actor": "bob"}`), 403, "you are ada")
	refused(t, s.As(operator, "GET "+world+"/view?as=ada&player=bob", ""), 403, "another player")
	refused(t, s.As(operator, "GET "+world+"/view?as=", ""), 400, "a player's ID")
	refused(t, s.As(operator, "GET "+world+"/state?as=ada", ""), 400, "unknown parameter")
	refused(t, s.As(tokens.player, "GET "+world+"/view?as=bob", ""), 403, "another player")
}

func TestTheOperatorActingAsAPlayerNeitherSeatsNorUnseatsThem(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, brief)
	listen(t, s, operator, "?as=ada&client=op")
	assert.Contains(t, s.OK(play+"?as=ada", `{"start": true, "client": "op"}`).Body, "does not bring them into the game")
	assert.Empty(t, playersIn(t, s))

	s.As(s.Token("main", "ada"), post, `{"type": "join"}`)
	s.OK(play+"?as=ada", `{"stop": true, "client": "op"}`)
	outwaitGrace(t, s)
	assert.Equal(t, []string{"ada"}, playersIn(t, s))

	sitDown(t, s, "ada", "one").close()
	awaitLeaving(t, s, "ada")
}

func TestChoresOnTheCommandLine(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t)
	ok := func(line string) string { return command(s, "", line).OK(t) }
	fails := func(line, part string) {
		outcome := command(s, "", line)
		assert.Equal(t, 2, outcome.Status, line)
		assert.Contains(t, outcome.Stderr, part)
	}
	assert.Equal(t, "created cards, which runs gwentstone\n", ok("worlds create cards --game gwentstone"))
	fails("worlds create cards", "exists")
	fails("worlds create x --game gwentston", `did you mean "gwentstone"`)
	fails("worlds create x --seed=-1", "a whole number")
	fails("worlds delete cards", "unknown command")
	for _, line := range []string{"a --seed 7", "b --seed 7", "c --seed 8"} {
		ok("worlds create --game base " + line)
	}
	state := func(name string) string { return s.OK("GET /v1/worlds/"+name+"/state", "").Body }
	assert.Equal(t, []bool{true, false}, []bool{state("a") == state("b"), state("a") == state("c")})
	fails("worlds remove a", "--yes")
	assert.Equal(t, "removed b\n", ok("worlds remove b --yes"))
	fails("worlds remove b --yes", "there is no world")
	assert.Regexp(t, `^WORLD .*\na .*\nc .*\ncards .*\nmain .*\n$`, ok("worlds"))
	matches(t, `{"worlds": [{"name": "a"}, {"name": "c"}, {"name": "cards"}, {"name": "main"}]}`, ok("worlds --json"))

	ada := strings.TrimSpace(ok("token ada"))
	ok("token eve")
	s.OK(post, `{"type": "join", "actor": "ada"} {"type": "join", "actor": "bob"} {"type": "leave", "actor": "bob"}`)
	ok("players give ada admin")
	ok("players give bob judge")
	ok("players give bob cook")
	ok("players take bob cook")
	fails("players give eve admin", "eve")
	assert.Equal(t, `PLAYER  STATUS  TOKENS  CONNECTIONS  ROLES
ada     in      1       0            admin
bob     left    0       0            judge
eve     new     1       0            -
`, ok("players"))
	assert.Equal(t, "revoked 1 token\n", ok("token ada --revoke --reason goodbye"))
	assert.Contains(t, testkit.Run("", "play --server "+s.URL+" --token "+ada).Stderr, "revoked this token: goodbye")
}
