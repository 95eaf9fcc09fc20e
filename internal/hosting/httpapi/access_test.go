package httpapi_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// A cast is one token of each sort.
type cast struct{ nobody, forger, player, stranger string }

// startWithSecrets has bob hold, store and confide things that start with "secret", next to ada.
func startWithSecrets(t *testing.T) (*servertest.Server, cast) {
	// With the default budget, "spin" would use up a player's time under the race detector.
	layout := t.TempDir() + "/world.toml"
	testkit.Write(t, testkit.Files{layout: testkit.ReadFile(t, vault+"/world.toml") + "settings.script_steps = 100_000"})
	s := startVault(t, "--world", layout)
	s.OK("POST /v1/worlds", `{"name": "other"}`)
	s.OK(post, `{"type": "join", "actor": "bob", "at": [30, 2], "speed": 50, "cursor": {"item": "box"}, "inventory": [{"item": "secret_gem", "count": 9}, {"item": "secret_coin"}, {"item": "secret_map"}]}
		{"type": "place", "actor": "bob", "at": [31, 2], "id": "far"}
		{"type": "loot", "actor": "bob", "container": "inventory", "index": 2}
		{"type": "store", "actor": "bob", "container": "far"}
		{"type": "loot", "actor": "bob", "container": "inventory", "index": 1}
		{"type": "move", "actor": "bob", "at": [3, 2]}
		{"type": "confide", "actor": "bob", "text": "secret_note"}
		{"type": "spawn", "mob": "rat", "id": "rat1", "at": [4, 2]}`)
	bob := s.OK(post, `{"type": "inspect", "target": "bob"} {"type": "inspect", "target": "far"} {"type": "inspect", "view": "bob"}`).Body
	for _, secret := range []string{"secret_gem", "secret_coin", "secret_map", "secret_note"} {
		require.Contains(t, bob, secret)
	}
	return s, cast{"", "not-a-token", s.Token("main", "ada"), s.Token("other", "ada")}
}

func assertNoSecrets(t *testing.T, text, context string) {
	t.Helper()
	assert.NotRegexp(t, `secret_|987654321987|"hash"|"rng"|"random"|"seed"|traceback`, text, context)
}

func TestEveryRouteAsEveryCaller(t *testing.T) {
	t.Parallel()
	s, tokens := startWithSecrets(t)
	s.OK("POST /v1/worlds", `{"name": "doomed"}`)
	s.Token("main", "eve")
	s.Token("main", "flo")
	bodies := map[string]string{
		"createWorld": `{"name": "new"}`, "postRequests": `{"type": "inspect"}`, "console": `{"start": true}`, "issueToken": `{"player": "cy"}`,
	}
	// The document's tags are checked here, and this list keeps a route from being opened by mistake in both.
	forPlayers := []string{"health", "openAPI", "me", "postRequests", "events", "view", "content", "console"}
	for pattern, operation := range operations(t) {
		id, who := operation.OperationID, operation.Tags[0]
		require.Equal(t, slices.Contains(forPlayers, id), who != "operator", id)
		call := strings.NewReplacer("{world}", "main", "{seq}", "3", "{player}", "eve").Replace(pattern)
		if id == "deleteWorld" {
			call = "DELETE /v1/worlds/doomed?confirm=doomed"
		}
		if id == "revokeTokensByQuery" {
			call += "?player=flo"
		}
		want := map[string]int{tokens.nobody: 401, tokens.forger: 401, tokens.stranger: 403, tokens.player: 200}
		switch {
		case who == "anybody":
			want = map[string]int{tokens.nobody: 200, tokens.forger: 200, tokens.stranger: 200, tokens.player: 200}
		case who == "operator":
			want[tokens.player] = 403
		case id == "me":
			want[tokens.stranger] = 200
		}
		if id == "events" {
			path := strings.TrimPrefix(call, "GET ")
			assert.Equal(t, []int{401, 403, 101, 101}, []int{
				handshake(t, s, tokens.forger, path), handshake(t, s, tokens.stranger, path), handshake(t, s, tokens.player, path), handshake(t, s, operator, path),
			})
			matches(t, `{"type": "error", "status": 401}`, dial(t, s, tokens.nobody, path).next().Text)
			matches(t, `{"type": "error", "status": 401}`, dial(t, s, tokens.forger, path).next().Text)
			matches(t, `{"type": "error", "status": 403}`, dial(t, s, tokens.stranger, path).next().Text)
			continue
		}
		for token, status := range want {
			r := s.As(token, call, bodies[id])
			assert.Equal(t, status, r.Status, "%s as %q: %s", call, token, r.Body)
			conformsTo(t, operation, r)
			if id != "content" && id != "openAPI" { // which name every item, and every field
				assertNoSecrets(t, r.Body, call)
			}
		}
		conformsTo(t, operation, s.OK(call, bodies[id]))
	}
	assert.NotContains(t, s.As(tokens.player, "GET "+world+"/content", "").Body, `"file"`)
	for _, token := range []string{operator, tokens.player, tokens.stranger} {
		assert.NotContains(t, s.Log(), token)
	}
}

func TestEveryRequestTypeAsEveryCaller(t *testing.T) {
	t.Parallel()
	s, tokens := startWithSecrets(t)
	fields := map[string]string{
		"add_effect": `"target": "bob", "effect": "x", "duration": 1`, "craft": `"recipe": "brick"`, "die": `"target": "rat1"`,
		"enchant": `"target": "bob", "effect": "x"`, "hit": `"target": "bob"`, "loot": `"container": "far"`, "mine": `"at": [31, 2]`,
		"move": `"at": [2, 3]`, "place": `"at": [1, 1]`, "spawn": `"mob": "rat", "id": "r", "at": [9, 5]`, "store": `"container": "far"`,
		"grant": `"target": "ada", "role": "mayor"`, "revoke": `"target": "ada", "role": "mayor"`, "say": `"text": "hi"`, "interact": `"at": [31, 2]`,
	}
	type listing struct {
		Requests []struct {
			Type     string
			Operator bool
		}
	}
	var forOperator []string
	for _, listed := range servertest.Decode[listing](t, testkit.Run("", "requests --json --pack "+vault).OK(t)).Requests {
		request := func(more string) string {
			return "{" + strings.Join(slices.DeleteFunc([]string{fmt.Sprintf(`"type": %q`, listed.Type), fields[listed.Type], more}, func(s string) bool { return s == "" }), ", ") + "}"
		}
		before := seqOf(t, s.OK("GET "+world, ""))
		refused(t, s.As(tokens.nobody, post, request("")), 401, "token")
		refused(t, s.As(tokens.stranger, post, request("")), 403, "another world")
		for _, actor := range []string{`"actor": "bob"`, `"ACTOR": "bob"`, `"\u0061ctor": "rat1"`} {
			refused(t, s.As(tokens.player, post, `{"type": "count"}`+request(actor)), 403, "")
		}
		if listed.Operator {
			forOperator = append(forOperator, listed.Type)
			refused(t, s.As(tokens.player, post, request("")), 403, "for the operator")
			refused(t, s.As(tokens.player, post, strings.Replace(request(""), listed.Type, strings.ToUpper(listed.Type), 1)), 403, "for the operator")
		}
		require.Equal(t, before, seqOf(t, s.OK("GET "+world, "")), "a refused batch was applied")
		if listed.Operator || listed.Type == "inspect" {
			s.OK(post, request(""))
		} else {
			s.OK(post, request(`"actor": "ada"`))
		}
		if !listed.Operator {
			r := s.As(tokens.player, post, request("")+`{"type": "join"}`)
			assert.Equal(t, http.StatusOK, r.Status, r.Body)
			assertNoSecrets(t, r.Body, listed.Type)
		}
	}
	assert.Equal(t, []string{"add_effect", "die", "enchant", "grant", "revoke", "spawn", "tick", "wipe"}, forOperator)
}

func TestPlayersMayNotUseTheOperatorsFields(t *testing.T) {
	t.Parallel()
	s, tokens := startWithSecrets(t)
	for _, request := range []string{
		`{"type": "join", "max_hp": 999}`, `{"type": "join", "inventory": [{"item": "stone"}]}`, `{"type": "join", "At": [1, 1]}`,
		`{"type": "inspect", "data": "vault"}`, `{"type": "inspect", "view": "bob"}`,
	} {
		refused(t, s.As(tokens.player, post, request), 403, "")
	}
	refused(t, s.As(tokens.player, post, `{"type": "count", "actor": "ada", "Actor": "bob"}`), 400, "is repeated")
	refused(t, s.As(tokens.player, post, `{"type": "count", "actor": null}`), 400, "must be a string")
	refused(t, s.As(tokens.player, "GET "+world+"/view?player=bob", ""), 403, "")
	refused(t, s.As(tokens.player, "GET "+world+"/view?at=2", ""), 403, "")
	refused(t, s.As(tokens.player, "POST "+world+"/console?at=2", ""), 403, "")
	refused(t, s.As(tokens.player, "POST "+world+"/console", `{"player": "bob"}`), 403, "")
	refused(t, s.As(tokens.player, "POST "+world+"/console", `{"start": true, "file": {"name": "x", "text": ""}}`), 403, "")
	refused(t, s.As(tokens.player, "GET /v1/worlds/nowhere/view", ""), 403, "another world")
	matches(t, `{"type": "error", "status": 403}`, dial(t, s, tokens.player, world+"/events?player=bob").next().Text)
	assert.Contains(t, s.As(tokens.player, "POST "+world+"/console", `{"line": "{\"type\": \"wipe\"}"}`).Body, "for the operator")
}

func TestAPlayerSeesTheirOwnSecretsAndNoOthers(t *testing.T) {
	t.Parallel()
	s, tokens := startWithSecrets(t)
	bob := s.Token("main", "bob")
	received := func(token, id string) string {
		first := s.As(token, "POST "+world+"/console", `{"start": true}`)
		state := servertest.Decode[struct{ State string }](t, first.Body).State
		last := seqOf(t, s.OK(post, `{"type": "store", "actor": "bob", "container": "inventory"} {"type": "craft", "actor": "bob", "recipe": "coin"}
			{"type": "store", "actor": "bob", "container": "inventory"} {"type": "loot", "actor": "bob", "container": "inventory", "index": 1}
			{"type": "confide", "actor": "bob", "text": "secret_note"} {"type": "spin"} {"type": "shout", "text": "hello"}`))
		all := texts(listen(t, s, token, "?from=0").updates(0, last)) + first.Body +
			s.As(token, "POST "+world+"/console", fmt.Sprintf(`{"state": %q}`, state)).Body + s.As(token, "GET "+world+"/view", "").Body +
			s.As(token, post, `{"type": "inspect"} {"type": "inspect", "target": "bob"} {"type": "inspect", "target": "far"}
				{"type": "inspect", "at": [31, 2]} {"type": "spin"} {"type": "inspect", "view": "`+id+`"}`).Body
		require.Contains(t, all, "shouted hello")
		require.Contains(t, all, `{"event":"crafted","actor":"bob"`)
		return all
	}
	assertNoSecrets(t, received(tokens.player, "ada"), "ada")
	own := received(bob, "bob")
	for _, secret := range []string{"secret_gem", "secret_coin", "confided secret_note"} {
		assert.Contains(t, own, secret)
	}

	assert.NotContains(t, s.As(bob, post, `{"type": "inspect", "target": "far"}`).Body, "secret_map", "it is out of reach")
	assert.Contains(t, s.As(bob, post, `{"type": "move", "at": [30, 2]} {"type": "inspect", "target": "far"}`).Body, "secret_map")
}

func TestGwentStoneHandsAndDecksStayFaceDown(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--game", "gwentstone")
	deck := func(player int) string {
		var cards []string
		for i := range 4 {
			cards = append(cards, fmt.Sprintf(`{"name": "Sentinel", "mana": 1, "attackDamage": 1, "health": 1, "colors": [], "description": "card-of-%d-%d"}`, player, i))
		}
		return fmt.Sprintf(`{"type": "add_cards", "playerIdx": %d, "deckIdx": 0, "cards": [%s]}`, player, strings.Join(cards, ","))
	}
	const hero = `{"name": "Lord Royce", "mana": 0, "description": "", "colors": []}`
	s.OK(post, deck(1)+deck(2)+`{"type": "start_game", "playerOneDeckIdx": 0, "playerTwoDeckIdx": 0, "shuffleSeed": 259, "startingPlayer": 1,
		"playerOneHero": `+hero+`, "playerTwoHero": `+hero+`}`)
	ada, bob, eve := s.Token("main", "ada"), s.Token("main", "bob"), s.Token("main", "eve")
	matches(t, `{"results": [{"ok": true}]}`, s.As(ada, post, `{"type": "sit", "seat": 1}`).Body)
	matches(t, `{"results": [{"ok": true}, {"code": "not_your_turn"}]}`, s.As(bob, post, `{"type": "sit", "seat": 2} {"type": "endPlayerTurn"}`).Body)
	s.As(ada, post, `{"type": "endPlayerTurn"}`)
	last := seqOf(t, s.As(bob, post, `{"type": "endPlayerTurn"}`))

	seen := func(token string) (cards []string) {
		all := texts(listen(t, s, token, "?from=0").updates(0, last)) + s.As(token, "GET "+world+"/view", "").Body +
			s.As(token, "POST "+world+"/console", `{"start": true}`).Body
		for _, query := range []string{"getCardsInHand", "getPlayerDeck", "getPlayerHero", "getPlayerMana"} {
			all += s.As(token, post, fmt.Sprintf(`{"type": %[1]q, "playerIdx": 1} {"type": %[1]q, "playerIdx": 2}`, query)).Body
		}
		assert.NotContains(t, all, "shuffleSeed")
		for _, card := range []string{"1-0", "1-1", "1-2", "1-3", "2-0", "2-1", "2-2", "2-3"} {
			if strings.Contains(all, "card-of-"+card) {
				cards = append(cards, card)
			}
		}
		return cards
	}
	assert.Equal(t, []string{"1-0", "1-1"}, seen(ada))
	assert.Equal(t, []string{"2-0", "2-1"}, seen(bob))
	assert.Empty(t, seen(eve))
	assert.Len(t, seen(operator), 8)
}

func TestRevokingEndsTokensAndStreams(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	first, second := s.Token("main", "ada"), strings.TrimSpace(testkit.Run("", "token ada --data "+s.Data).OK(t))
	ws := listen(t, s, second, "")
	assert.Equal(t, "revoked 2 tokens\n", command(s, "", "token ada --revoke").OK(t))
	matches(t, `{"status": 401}`, ws.until("error").Text)
	refused(t, s.As(first, post, `{"type": "count"}`), 401, "revoked")
	s.Kill()
	s.Start()
	refused(t, s.As(second, post, `{"type": "count"}`), 401, "revoked")

	kept := s.Token("main", "ada")
	s.Stop()
	assert.NotContains(t, testkit.ReadFile(t, s.Data+"/worlds.db"), kept, "only a hash is stored")
}
