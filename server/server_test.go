package server_test

import (
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/pack"
	"github.com/sandboxctl/sandboxctl/server"
)

func load(t *testing.T, option pack.Option) *pack.Packs {
	t.Helper()
	packs, err := pack.Load(option)
	require.NoError(t, err)
	return packs
}

func TestTheZeroConfigHasTheCommandLinesDefaults(t *testing.T) {
	testkit.Enter(t, nil)
	t.Setenv("SANDBOXCTL_TOKEN", "")
	srv, err := server.Open(t.Context(), server.Config{})
	require.NoError(t, err)
	defer srv.Close()
	assert.Equal(t, srv.OperatorToken()+"\n", testkit.ReadFile(t, "sandbox-data/operator.token"))
	info, err := os.Stat("sandbox-data/operator.token")
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.Equal(t, os.FileMode(0o600), info.Mode())
	}
	call := func(method, path, body string) string {
		request := httptest.NewRequest(method, "/game"+path, strings.NewReader(body))
		request.Header = bearer(srv.OperatorToken())
		response := httptest.NewRecorder()
		http.StripPrefix("/game/", srv).ServeHTTP(response, request)
		return response.Body.String()
	}
	assert.Contains(t, call("GET", world, ""), `"packs":["base"]`)
	assert.Contains(t, call("POST", world+"/requests", `{"type": "join", "actor": "ada"}`), `"ok":true`)
	assert.Eventually(t, func() bool { return !strings.Contains(call("GET", world, ""), `"tick":0`) }, time.Minute, 20*time.Millisecond)
	_, err = server.Open(t.Context(), server.Config{})
	assert.ErrorIs(t, err, store.ErrInUse)
}

func TestABadConfigIsNamedAndMakesNothing(t *testing.T) {
	testkit.Enter(t, nil)
	other, err := load(t, pack.Builtin("cram")).NewWorld()
	require.NoError(t, err)
	base := load(t, pack.Builtin("base"))
	for want, config := range map[string]server.Config{
		"Config.TickRate is -1":                    {TickRate: -1},
		"does not go with Config.ManualTicks":      {TickRate: 1, ManualTicks: true},
		"Config.PlayerRate is NaN":                 {PlayerRate: math.NaN()},
		"Config.MaxConnections is -1":              {MaxConnections: -1},
		"Config.Lease is 5ns":                      {Lease: 5},
		"Config.KeepFor is -1h":                    {KeepFor: -time.Hour},
		`Config.Origins has "example.org"`:         {Origins: []string{"example.org"}},
		"Config.URL: give a scheme":                {URL: "10.0.0.5:80"},
		"Config.URL is empty":                      {Store: "postgres://127.0.0.1:1/none"},
		"Config.Packs must come from":              {Packs: new(pack.Packs)},
		"Config.World needs the Config.Packs":      {World: &other},
		"Config.World: the world runs under other": {Packs: base, World: &other},
		"Config.World: the world is a zero value":  {Packs: base, World: new(engine.WorldState)},
	} {
		_, err := server.Open(t.Context(), config)
		assert.ErrorContains(t, err, want)
	}
	_, err = server.Open(t.Context(), server.Config{Packs: load(t, pack.FS("mod", fstest.MapFS{"world.toml": {Data: []byte("width = 'x'")}}))})
	assert.ErrorAs(t, err, new(pack.Problems))
	assert.NoDirExists(t, "sandbox-data")
}

func TestABuiltInGameGetsASecretSeed(t *testing.T) {
	t.Parallel()
	for _, game := range []string{"gwentstone", "base"} {
		config := server.Config{Packs: load(t, pack.Builtin(game))}
		state := func() string { return open(t, config).ok(cookie("root"), "GET "+world+"/state", "") }
		first := state()
		assert.NotEqual(t, first, state(), game)
	}
}

func TestPacksAreReadAgainOnlyForAReload(t *testing.T) {
	t.Parallel()
	script := filepath.Join(t.TempDir(), "mod", "scripts", "main.lua")
	write := func(answer string) {
		testkit.Write(t, testkit.Files{script: "sandbox.request('ask', function() return '" + answer + "' end)"})
	}
	ask := func(s *site) string {
		return s.ok(cookie("ada"), post, `{"type": "join"} {"type": "ask"}`)
	}
	write("first")
	packs := load(t, pack.Dir(filepath.Dir(filepath.Dir(script))))
	write("second")
	s := open(t, server.Config{Packs: packs})
	assert.Contains(t, ask(s), "first")
	s.ok(cookie("root"), "PUT "+world+"/packs", "")
	assert.Contains(t, ask(s), "second")

	write("third")
	s = open(t, server.Config{Packs: packs, Watch: true, PlayerRate: 1e6})
	assert.Eventually(t, func() bool { return strings.Contains(ask(s), "third") }, time.Minute, 20*time.Millisecond)
}

func TestCloseFinishesCallsEndsStreamsAndSnapshots(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := open(t, server.Config{Store: folder})
	ws := s.listen(cookie("ada"), "")
	ws.next()

	body, sending := io.Pipe()
	request := httptest.NewRequest(http.MethodPost, world+"/requests", body)
	request.Header = cookie("ada")
	response := httptest.NewRecorder()
	go s.ServeHTTP(response, request)
	_, err := io.WriteString(sending, `{"type": "join"}`) // it returns once the call is reading
	require.NoError(t, err)
	closed := make(chan error)
	go func() { closed <- s.Close() }()
	assert.Eventually(t, func() bool { return s.call(cookie("ada"), "GET /v1/me", "").Status == 503 }, time.Minute, time.Millisecond)
	require.NoError(t, sending.Close())
	assert.Contains(t, ws.next(), `"status":503`)
	ws.conn.CloseNow()
	require.NoError(t, <-closed)
	assert.Contains(t, response.Body.String(), `"ok":true`)

	db, err := store.Open(t.Context(), folder, store.Options{Exclusive: true})
	require.NoError(t, err)
	defer db.Close()
	stored, err := db.World(t.Context(), "main")
	require.NoError(t, err)
	snapshot, err := db.Snapshot(t.Context(), stored.ID, stored.Head)
	require.NoError(t, err)
	assert.Equal(t, uint64(1), snapshot.Seq)
}
