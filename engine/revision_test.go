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
