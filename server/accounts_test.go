package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
	"github.com/sandboxctl/sandboxctl/server"
)

func TestAnAccountIsAnsweredAsATokenIsOnEveryRoute(t *testing.T) {
	t.Parallel()
	s := open(t, server.Config{})
	s.ok(cookie("ada"), post, `{"type": "join"} {"type": "confide", "text": "mine"}`)
	s.ok(cookie("bob"), post, `{"type": "join"} {"type": "confide", "text": "hidden"}`)
	token := bearer(s.token("ada"))
	for _, pattern := range httpapi.Patterns() {
		line := strings.NewReplacer("{world}", "main", "{seq}", "1", "{player}", "nobody").Replace(pattern)
		want := s.call(token, line, "")
		for _, account := range []http.Header{cookie("ada"), bearer("own:ada")} {
			got := s.call(account, line, "")
			assert.Equal(t, want.Status, got.Status, line)
			assert.Equal(t, want.Body, got.Body, line)
		}
		assert.Equal(t, s.call(bearer(s.OperatorToken()), line, "").Status, s.call(cookie("root"), line, "").Status, line)
		if strings.Contains(line, "/v1/") {
			assert.Equal(t, 401, s.call(cookie(""), line, "").Status, line)
		}
	}
	view := s.ok(cookie("ada"), "GET "+world+"/view", "")
	assert.Contains(t, view, "mine")
	assert.NotContains(t, view, "hidden")
	assert.Equal(t, 403, s.call(cookie("ada"), post, `{"type": "wipe"}`).Status)
	assert.Equal(t, 403, s.call(cookie("ada"), post, `{"type": "count", "actor": "bob"}`).Status)
}

func TestWhoseACallIs(t *testing.T) {
	t.Parallel()
	s := open(t, server.Config{})
	token := s.token("bob")
	for want, header := range map[string]http.Header{
		`"player":"ada","world":"main"`:  cookie("ada"),
		`"player":"ada","world":"other"`: cookie("ada@other"),
		`{"operator":true}`:              with(cookie("ada"), "Authorization", "Bearer "+s.OperatorToken()),
		`"operator":false,"player":"bob`: with(cookie("root"), "Authorization", "Bearer "+token),
		`"player":"bob"`:                 bearer(token),
		`"status":401`:                   {},
		`"status":503`:                   bearer("makes accounts fail"),
		"accounts cannot be checked":     cookie(strings.Repeat("x", 257)),
	} {
		body := s.call(header, "GET /v1/me", "").Body
		assert.Contains(t, body, want)
		assert.NotContains(t, body, "secret")
	}
}

func TestAnAccountIsForOneWorld(t *testing.T) {
	t.Parallel()
	s := open(t, server.Config{})
	s.ok(cookie("root"), "POST /v1/worlds", `{"name": "other"}`)
	s.ok(cookie("ada@other"), "GET /v1/worlds/other/view", "")
	assert.Equal(t, 403, s.call(cookie("ada"), "GET /v1/worlds/other/view", "").Status)
	assert.Equal(t, 403, s.call(cookie("ada"), "GET /v1/worlds/gone/view", "").Status)
	assert.Equal(t, 404, s.call(cookie("ada@gone"), "GET /v1/worlds/gone/view", "").Status)
}

func TestAnAccountsRequestIDsOutliveARestart(t *testing.T) {
	t.Parallel()
	const count = `{"type": "join"} {"type": "count", "request_id": 1}`
	config := server.Config{Store: t.TempDir()}
	s := open(t, config)
	assert.Contains(t, s.ok(cookie("ada"), post, count), `"count":1`)
	require.NoError(t, s.Close())
	s = open(t, config)
	assert.Contains(t, s.ok(bearer("own:ada"), post, count), `"count":1`)
	assert.Contains(t, s.ok(cookie("bob"), post, count), `"count":2`)
}

func TestAnAccountSharesItsLimitsWithThePlayersTokens(t *testing.T) {
	t.Parallel()
	s := open(t, server.Config{PlayerRate: 1})
	s.ok(bearer(s.token("ada")), post, `{"type": "count", "repeat": 10}`)
	assert.Equal(t, 429, s.call(cookie("ada"), post, `{"type": "count", "repeat": 10}`).Status)

	token := bearer(s.token("bob"))
	for range 4 {
		s.listen(token, "").next()
		s.listen(cookie("bob"), "").next()
	}
	_, err := s.dial(cookie("bob"), "")
	assert.ErrorContains(t, err, "429")
}

func TestAnAccountsStream(t *testing.T) {
	t.Parallel()
	s := open(t, server.Config{})
	ws := s.listen(cookie("ada"), "")
	assert.Contains(t, ws.next(), `"player":"ada"`)
	ws.send(`{"type": "join"}`)
	assert.Contains(t, ws.next(), `"ok":true`)

	other := s.listen(cookie("ada"), "?auth=message")
	other.send(s.token("bob"))
	assert.Contains(t, other.next(), `"player":"bob"`)

	s.call(cookie("root"), "DELETE "+world+"/tokens/ada", "")
	assert.Contains(t, ws.next(), `"status":401`)
}

// checkOtherSites needs a server that allows https://friend.example and "*".
func checkOtherSites(t *testing.T, s *site) {
	friend := with(cookie("ada"), "Origin", "https://friend.example")
	response := s.call(friend, post, `{"type": "join"}`)
	assert.Equal(t, 200, response.Status)
	assert.Equal(t, "true", response.Header.Get("Access-Control-Allow-Credentials"))
	assert.Contains(t, s.listen(friend, "").next(), `"player":"ada"`)

	stranger := with(cookie("ada"), "Origin", "https://stranger.example")
	response = s.call(stranger, post, `{"type": "join"}`)
	assert.Equal(t, 401, response.Status)
	assert.Empty(t, response.Header.Get("Access-Control-Allow-Credentials"))
	assert.Equal(t, 401, s.call(with(stranger, "Authorization", "Bearer unknown"), post, `{"type": "join"}`).Status)
	ws := s.listen(stranger, "")
	ws.send(`{"type": "join"}`)
	assert.Contains(t, ws.next(), `"status":401`)
	s.ok(with(stranger, "Authorization", "Bearer "+s.token("bob")), post, `{"type": "join"}`)
}

func TestCookiesCountOnlyForSitesThatAreNamed(t *testing.T) {
	t.Parallel()
	checkOtherSites(t, open(t, server.Config{Origins: []string{"https://friend.example/", "*"}}))
	closed := open(t, server.Config{})
	assert.Equal(t, 403, closed.call(with(cookie("ada"), "Origin", "https://friend.example"), post, `{"type": "join"}`).Status)
}

func TestAccountsAreForwardedBetweenServers(t *testing.T) {
	t.Parallel()
	config := server.Config{Store: pgtest.Start(t).Database(t), OperatorToken: "shared", Origins: []string{"https://friend.example", "*"}}
	for _, s := range []*site{open(t, config), open(t, config)} { // one of them has the world
		assert.Contains(t, s.ok(cookie("ada"), post, `{"type": "join"} {"type": "count", "request_id": 1}`), `"count":1`)
		checkOtherSites(t, s)
	}
}

func TestAnAccountIsNeverTheMobOrTheChestThatHasItsID(t *testing.T) {
	t.Parallel()
	s := open(t, server.Config{})
	s.ok(cookie("root"), post, `{"type": "join", "actor": "ada", "cursor": {"item": "box"}}
		{"type": "place", "actor": "ada", "at": [2, 3], "id": "nest"} {"type": "spawn", "mob": "rat", "id": "wyrm", "at": [3, 2]}`)
	for _, id := range []string{"nest", "wyrm"} {
		for line, body := range map[string]string{post: `{"type": "hit", "target": "ada"}`, "GET " + world + "/view": "", "POST " + world + "/console": ""} {
			response := s.call(cookie(id), line, body)
			assert.Equal(t, http.StatusForbidden, response.Status, "%s as %s", line, id)
			assert.Contains(t, response.Body, "only a player can be played")
		}
		_, err := s.dial(cookie(id), "")
		assert.ErrorContains(t, err, "403")
	}
}
