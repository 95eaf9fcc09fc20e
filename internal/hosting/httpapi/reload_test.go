package httpapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

const script = "scripts/vault.lua"

func untilReload(ws *socket) {
	for !strings.Contains(ws.until("update").Text, `"packs"`) {
		continue
	}
}

func TestWatchSwapsPacksUnderConnectedClients(t *testing.T) {
	t.Parallel()
	folder, replace := copyVault(t)
	s := servertest.Start(t, "--pack", folder, "--watch", "--tick-rate", "50")
	s.OK("POST /v1/worlds", `{"name": "cards", "game": "gwentstone"}`)
	s.OK("GET /v1/worlds/cards", "")
	ada := s.Token("main", "ada")
	player, own := listen(t, s, ada, ""), listen(t, s, operator, "")
	count := func(want int) {
		t.Helper()
		player.send(`{"type": "count"}`)
		matches(t, fmt.Sprintf(`{"results": [{"output": {"count": %d}}]}`, want), player.until("reply").Text)
	}
	s.As(ada, post, `{"type": "join"}`)
	count(1)

	replace(script, "STEP = 1", "STEP = 10")
	untilReload(player)
	count(11)

	replace(script, "STEP = 10", "STEP = = 100")
	matches(t, fmt.Sprintf(`{"problems": [{"file": "%s/%s", "line": 1}]}`, folder, script), own.until("problems").Text)
	count(21)
	refused(t, s.As(operator, "PUT "+world+"/packs", ""), 422, "vault.lua:1")

	replace(script, "= = 100", "= 100")
	untilReload(player)
	count(121)
	for !strings.Contains(own.until("problems").Text, `"problems":[]`) {
		continue
	}

	s.Kill()
	replaysExactly(t, s)
	replace(script, "= 100", "= 1000") // while it is down
	s.Start()
	player = listen(t, s, ada, "?from=0")
	for !strings.Contains(s.OK("GET "+world+"/packs", "").Body, "= 1000") {
		player.next()
	}
	count(1121)
	replaysExactly(t, s)
	matches(t, `{"packs": ["gwentstone"]}`, s.OK("GET /v1/worlds/cards", "").Body)
}

func TestReloadByRoute(t *testing.T) {
	t.Parallel()
	folder, replace := copyVault(t)
	s := servertest.Start(t, "--pack", folder)
	s.OK(post, `{"type": "join", "actor": "ada", "inventory": [{"item": "secret_map"}]} {"type": "count"}`)
	original := s.OK("GET "+world+"/packs", "").Body
	matches(t, `{"seq": 2}`, s.OK("PUT "+world+"/packs", "").Body)

	replace("items/items.toml", "[secret_map]", "[atlas]")
	replace(script, "STEP = 1", "STEP = 5")
	s.Stop()
	s.Start()
	assert.Contains(t, s.Log(), "keeps its stored packs")
	matches(t, `{"seq": 3}`, s.OK("PUT "+world+"/packs", "").Body)
	s.OK(post, `{"type": "count"}`)
	matches(t, `{"seq": 5}`, s.OK("PUT "+world+"/packs", original).Body)
	s.OK(post, `{"type": "count"}`)
	assert.Equal(t, map[string]int{"all": 7}, counts(t, s))
	matches(t, `{"players": {"ada": {"items": {"secret_map": 1}}}}`, s.OK("GET "+world+"/stats", "").Body)
	assert.Contains(t, s.OK("GET "+world+"/content?at=4", "").Body, "atlas")

	r := s.As(operator, "PUT "+world+"/packs", strings.Replace(original, "placeable", "placable", 1))
	refused(t, r, 422, "placeable")
	matches(t, `{"problems": [{"file": "vault/items/items.toml", "line": 2}]}`, r.Body)

	s.OK("POST /v1/worlds", `{"name": "cards", "game": "gwentstone"}`)
	refused(t, s.As(operator, "PUT /v1/worlds/cards/packs", ""), 409, "none of the packs")
	replaysExactly(t, s)
}
