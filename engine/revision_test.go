package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

func atRevisionOne(w engine.WorldState) engine.WorldState {
	return must(engine.ReadWorld(w.Rules(), strings.NewReader(saved(w)), 1))
}

func TestRevisionOneKeepsItsRules(t *testing.T) {
	w := atRevisionOne(yard(`{"world_memory": 10}`))
	play(t, w, `
		"type": "join", "actor": "ada"
		"type": "join", "actor": "ada "`)
	assert.Nil(t, atRevisionOne(yard(`{}`)).Settings().Field("world_memory"))

	var spent int64
	w = atRevisionOne(burdened(t, costly(heavyCost, 5, &spent)))
	spent = 0
	submit(w, engine.Tick{})
	assert.EqualValues(t, crowd*heavyCost, spent)
}

func TestALaterRevisionIsRefused(t *testing.T) {
	_, err := engine.ReadWorld(rules, strings.NewReader(saved(yard(`{}`))), engine.Revision+1)
	assert.ErrorContains(t, err, "use a later version")
}

func TestLookalikeNamesAreDuplicates(t *testing.T) {
	play(t, yard(`{}`), `
		"type": "join", "actor": "zoé"
		"type": "join", "actor": "zoé " => duplicate_name
		"type": "join", "actor": "zoe\u0301" => duplicate_name ~ differs from that of the player zoé
		"type": "join", "actor": "bob", "name": "z\u200boé" => duplicate_name
		"type": "join", "actor": " zoé", "name": "other" => duplicate_id
		"type": "leave", "actor": "zoé"
		"type": "join", "actor": "\ufeffzoé" => duplicate_name
		"type": "join", "actor": "zoé", "name": "zoé "
		"type": "join", "actor": "Zoé"`)
}

func TestStoredLookalikesStillComeAndGo(t *testing.T) {
	w := play(t, atRevisionOne(yard(`{}`)), `
		"type": "join", "actor": "ada"
		"type": "join", "actor": "ada "`)
	play(t, reloaded(w, rules), `
		"type": "leave", "actor": "ada "
		"type": "join", "actor": "ada "
		"type": "join", "actor": " ada" => duplicate_name`)
}

func TestRevisionOneHasNoModding(t *testing.T) {
	s := newWorkshop(t, func(c *engine.Content) {
		c.Items[0].Aliases = []string{"timber"}
		c.Recipes = append(c.Recipes, engine.RecipeDef{ID: "melt", Inputs: counts{"sword": 1}, Output: "gem"})
	})
	s.play(`
		"type":"join","actor":"bob"
		"type":"leave","actor":"bob"
		"type":"join","actor":"ada","inventory":[{"item":"sword","enchantments":[{"effect":"might"}]},{"item":"sword"}]`)
	latest := s.WorldState
	for revision, w := range map[int]engine.WorldState{1: atRevisionOne(latest), 2: latest} {
		// Only the first revision has the rejection.
		onlyThen := func(code engine.Code) engine.Code { return map[int]engine.Code{1: code}[revision] }
		give := func(id, item string) engine.Code {
			s.WorldState = w
			return s.try(func(tx *engine.Tx) error { return errorOf(tx.Give(id, item, 1)) }).Code()
		}
		assert.Equal(t, onlyThen(engine.UnknownItem), give("ada", "timber"))
		assert.Equal(t, onlyThen(engine.UnknownEntity), give("box", "wood"))
		assert.Equal(t, onlyThen(engine.UnknownEntity), give("bob", "wood"))
		_, results := submit(w, engine.Join{Actor: "eve", Cursor: engine.Some(engine.StackOf("timber", 1))})
		assert.Equal(t, onlyThen(engine.UnknownItem), results[0].Code())

		for _, request := range []engine.Request{
			engine.Say{Actor: "ada", Text: "hello"}, engine.Interact{Actor: "ada", Target: engine.Some("z")},
			engine.Grant{Target: "ada", Role: "mayor"}, engine.Revoke{Target: "ada", Role: "mayor"},
		} {
			_, results := submit(w, request)
			assert.Equal(t, onlyThen(engine.UnknownRequest), results[0].Code(), request.Type())
			_, err := w.RequestFromTable(engine.RequestTable(request))
			assert.Equal(t, revision == 1, err != nil, request.Type())
		}

		crafted := play(t, w, `"type":"craft","actor":"ada","recipe":"melt"`)
		_, spared := found(crafted.Player("ada")).Inventory().Slot(0)
		assert.Equal(t, revision == 2, spared)

		s.WorldState = w
		s.do(func(tx *engine.Tx) error { return errorOf(tx.Damage("z", 100)) })
		assert.Equal(t, revision == 2, strings.Contains(saved(s.WorldState), `"killer"`))
	}

	renamed := strings.ReplaceAll(saved(latest), `"wood"`, `"timber"`)
	assert.Equal(t, saved(latest), saved(must(engine.ReadWorld(latest.Rules(), strings.NewReader(renamed), 1))))
}
