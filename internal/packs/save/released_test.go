package save_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
)

// format1 has every field of its format, and stands for the saves that people hold: never rewrite it.
// It was written amid a request's follow-ups, and after the pack "lost" was taken away.
const format1 = "testdata/format1.json"

func TestFormat1OpensWholeAndSavesTheSame(t *testing.T) {
	s, problems, err := launch.Open(launch.Options{World: format1})
	require.NoError(t, err)
	require.False(t, problems.HasErrors(), problems)
	assert.Equal(t, "d3d3ca93c68e02520ac6d05c97d808bb", s.World.Hash())
	assert.Equal(t, engine.Unknown{
		Items: map[string]int{"idol": 9, "urn": 2}, Mobs: map[string]int{"wisp": 1},
		Effects: map[string]int{"halo": 2}, Packs: map[string]int{"lost": 3},
	}, s.World.Unknown())

	data := s.World.Data("relics")
	assert.Equal(t, engine.String("\xff\xfe"), data.Field("bytes"))
	table := func(name string) engine.Table { return data.Field(name).(engine.Table) }
	assert.Equal(t, engine.String("half"), table("sparse").Get(engine.Number(2.5)))
	assert.Equal(t, engine.String("one"), table("sparse").Get(engine.Number(1)))
	assert.Equal(t, engine.String("text"), table("sparse").Field("1"))
	assert.Equal(t, engine.String("plain"), table("odd_names").Field("$bytes"))
	assert.Equal(t, engine.String("raw"), table("odd_names").Field("\xff"))
	assert.True(t, table("object").IsObject())
	assert.Equal(t, "{}[]", table("empty_object").String()+table("empty_list").String())
	assert.JSONEq(t, `{"list":[0.1,-9007199254740992,1e300,["deep"]],"no":false,"null":null,"text":"zoë\n\u0000","yes":true}`, table("plain").String())

	var again strings.Builder
	require.NoError(t, s.Save(&again))
	assert.Equal(t, testkit.ReadFile(t, format1), again.String())
}

func TestFormat1Stats(t *testing.T) {
	assert.JSONEq(t, `{"materials":["gem"],"craftables":["ring"],"players":{
		"ada":{"name":"Ada 🙂","online":true,"mobs_nearby":{"rat":2,"wisp":1},"metrics":{},
			"items":{"crate":2,"gem":73,"idol":1,"mail":1,"ring":1,"stone":7,"sword":1}},
		"bob":{"name":"bob","online":false,"mobs_nearby":{},"items":{"idol":4,"ring":1,"sword":1},"metrics":{}}},
		"chests":{"tomb":{"item":"urn","at":[7,0],"items":{"gem":1}},"vault":{"item":"crate","at":[2,2],"items":{"crate":2,"gem":5,"idol":2,"sword":1}}},
		"ground":{"gem":1,"ring":1,"stone":3,"urn":1},"tick":1,"metrics":{},
		"totals":{"crate":4,"gem":80,"idol":7,"mail":1,"ring":3,"stone":10,"sword":3,"urn":1}}`,
		testkit.Run("", "stats --json "+format1).OK(t))
}

func TestFormat1PlaysOn(t *testing.T) {
	const batch = `
		{"type":"move","actor":"ada","at":[1.5,1]}
		{"type":"tick","repeat":2}
		{"type":"inspect","target":"ada"}
		{"type":"join","actor":"bob"}
		{"type":"inspect","target":"bob"}
		{"type":"loot","actor":"bob","container":"vault","index":1}
		{"type":"inspect","at":[1,2]}
		{"type":"inspect"}`
	testkit.Run(batch, "run --json --world "+format1+" -").Prints(t,
		// What waited in the queue.
		`{"line":0,"type":"die","follow_up":true,"events":[{"event":"death","target":"rat3"},{"event":"dropped","item":"gem"}]}`,
		`{"line":0,"follow_up":true,"output":{"word":"rat2","roll":900761}}`,
		`{"line":0,"type":"pray","code":"unknown_request"}`,
		`{"line":0,"type":"hit","code":"unknown_mob"}`,
		`{"line":0,"type":"loot","code":"bad_request"}`,
		`{"line":0,"follow_up":true,"output":{"word":"rat3","roll":582931}}`,

		`{"type":"move","code":"too_far"}`, // she had already moved on this tick
		`{"type":"tick","events":null}`,
		`{"type":"tick","events":[{"event":"effect_expired","target":"ada","effect":"venom"}]}`,
		`{"follow_up":true,"output":{"word":"later","roll":452442}}`,
		`{"follow_up":true,"type":"spawn","ok":true}`,
		`{"output":{"hp":23,"stats":{"attack":15,"defense":2,"reach":5},
			"effects":[{"duration":"till_death"},{"duration":"permanent"},{"effect":"halo","duration":4}]}}`,
		`{"type":"join","ok":true}`,
		`{"output":{"hp":20,"effects":[{"effect":"venom","duration":8}],"stats":{"regeneration":-0.5}}}`,
		`{"events":[{"event":"looted","item":"crate"}]}`,
		`{"output":{"ground":[{"item":"stone","count":3},{"item":"urn"}]}}`,
		`{"output":{"tick":3,"pending":0,"mobs":["heir","rat1","wisp"],"hash":"b7a18ac7c48bc9ea7588c47eb091b188"}}`)
}
