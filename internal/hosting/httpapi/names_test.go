package httpapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

const invite = "POST " + world + "/tokens"

// startWithBoxes has ada hold a box, next to the chest "nest" and the mob "wyrm".
func startWithBoxes(t *testing.T) (s *servertest.Server, ada string) {
	s = startVault(t, "--pack", greedy)
	s.OK(post, `{"type": "leave", "actor": "ada"} {"type": "join", "actor": "ada", "cursor": {"item": "box"}, "inventory": [{"item": "box"}]}
		{"type": "place", "actor": "ada", "at": [2, 3], "id": "nest"} {"type": "loot", "actor": "ada", "container": "inventory"}
		{"type": "spawn", "mob": "rat", "id": "wyrm", "at": [3, 2]}`)
	return s, s.Token("main", "ada")
}

func place(id, more string) string {
	return fmt.Sprintf(`{"type": "place", "at": [3, 3], "id": %q%s}`, id, more)
}

func TestNoTokenIsIssuedForAMobAChestOrALookalike(t *testing.T) {
	t.Parallel()
	s, _ := startWithBoxes(t)
	s.Token("main", "zoé")
	s.OK(post, `{"type": "join", "actor": "p1", "name": "Cy"} {"type": "join", "actor": "eve"} {"type": "leave", "actor": "eve"}`)
	for player, cause := range map[string]string{
		"wyrm": "belongs to a mob", "nest": "belongs to a chest",
		"zoe\u0301": "duplicate", "a\u200bda": "duplicate", "ｅve": "duplicate", "Cy": "duplicate",
	} {
		refused(t, s.As(operator, invite, `{"player": "`+player+`"}`), 409, cause)
		testkit.Run("", "token --data "+s.Data+" "+player).Refused(t, cause)
	}
	refused(t, s.As(operator, invite, `{"player": "ada "}`), 409, "duplicate")
	for _, player := range []string{"zoé", "Zoé", "eve", "p1"} {
		s.Token("main", player)
	}
}

func TestNobodyTakesAnInvitedPlayersID(t *testing.T) {
	t.Parallel()
	s, ada := startWithBoxes(t)
	bob := strings.TrimSpace(testkit.Run("", "token bob --data "+s.Data).OK(t)) // behind the server's back
	before := s.OK("GET "+world+"/state", "")
	const rejected = `{"results": [{"line": 1, "ok": false, "code": "duplicate_id"}]}`
	for _, attempt := range []string{place("bob", ""), `{"type": "summon", "name": "bob"}`, `{"type": "summon", "name": "\u0062ob", "ticks": true}`} {
		matches(t, rejected, s.As(ada, post, attempt).Body)
	}
	matches(t, rejected, s.OK(post, `{"type": "spawn", "mob": "rat", "id": "bob", "at": [9, 5]}`).Body)
	after := s.OK("GET "+world+"/state", "")
	assert.Equal(t, before.Body, after.Body)
	assert.Equal(t, before.Header.Get("Sandboxctl-Seq"), after.Header.Get("Sandboxctl-Seq"))

	first := s.As(ada, post, place("bob", `, "request_id": 1`)).Body
	matches(t, rejected, first)
	assert.Equal(t, first, s.As(ada, post, place("free", `, "request_id": 1`)).Body)
	matches(t, `{"results": [{"ok": true}, {"ok": false}, {"ok": true}]}`, s.As(ada, post, count+place("bob", "")+place("free", "")).Body)
	matches(t, `{"results": [{"ok": true}]}`, s.As(bob, post, `{"type": "join"}`).Body)
	replaysExactly(t, s)
}

func TestATokenWhoseIDATimerTakesIsNoMob(t *testing.T) {
	t.Parallel()
	s, ada := startWithBoxes(t)
	bob := s.Token("main", "bob")
	stream := listen(t, s, bob, "")
	s.As(ada, post, `{"type": "summon_later", "name": "bob"}`)
	require.NotContains(t, s.OK(post, `{"type": "tick"}`).Body, `"ok":false`, "time goes on")
	for call, body := range map[string]string{
		post: `{"type": "inspect", "target": "bob"}`, "GET " + world + "/view": "", "POST " + world + "/console": "",
	} {
		refused(t, s.As(bob, call, body), 403, "belongs to a mob")
	}
	matches(t, `{"status": 403}`, stream.until("error").Text)
	assert.Equal(t, 403, handshake(t, s, bob, world+"/events"))
	s.OK(post, `{"type": "die", "target": "bob"}`)
	matches(t, `{"results": [{"ok": true}]}`, s.As(bob, post, `{"type": "join"}`).Body)
}

func TestIDsThatPlayersChooseAreShort(t *testing.T) {
	t.Parallel()
	s, ada := startWithBoxes(t)
	long := strings.Repeat("x", 257)
	refused(t, s.As(ada, post, place(long, "")), 400, "256 bytes")
	summon := `{"type": "summon", "name": "` + long + `"}`
	matches(t, `{"results": [{"code": "bad_request"}]}`, s.As(ada, post, summon).Body)
	matches(t, `{"results": [{"ok": true}]}`, s.As(ada, post, place(long[1:], "")).Body)
	matches(t, `{"results": [{"ok": true}, {"ok": true}]}`, s.OK(post, summon).Body)
}

func TestAnyPlayersTokensCanBeRevoked(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	for _, player := range []string{".", "..", "/", "a/b", "a/../b", "a;b&c=%2F+?#", "ada"} {
		token := s.Token("main", player)
		assert.Equal(t, "revoked 1 token\n", command(s, "", "token --revoke "+player).OK(t), player)
		refused(t, s.As(token, post, count), 401, "revoked")
	}
}

func TestTheBlockGameGetsASecretSeed(t *testing.T) {
	t.Parallel()
	generators := func(args ...string) map[string]bool {
		s := servertest.Start(t, args...)
		s.OK("POST /v1/worlds", `{"name": "a"}`)
		s.OK("POST /v1/worlds", `{"name": "b", "game": "base"}`)
		s.OK("POST /v1/worlds", `{"name": "c", "game": "base"}`)
		all := map[string]bool{}
		for _, name := range []string{"main", "a", "b", "c"} {
			saved := servertest.Decode[struct{ World struct{ Random any } }](t, s.OK("GET /v1/worlds/"+name+"/state", "").Body)
			all[fmt.Sprint(saved.World.Random)] = true
		}
		return all
	}
	mod := t.TempDir() + "/mod"
	testkit.Write(t, testkit.Files{mod + "/pack.toml": `depends = ["base"]`})
	assert.Len(t, generators(), 4)
	assert.Len(t, generators("--pack", mod), 4)
	assert.Len(t, generators("--seed", "7"), 3)
	assert.Len(t, generators("--pack", vault), 3, "a pack's own world keeps its seed")
}
