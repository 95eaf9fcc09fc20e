package engine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

func objectField(name string, fields ...engine.FieldDef) engine.FieldDef {
	return engine.FieldDef{Name: name, Type: "object", Optional: true, Nested: &engine.NestedFields{Fields: fields}}
}

func listField(name string, items engine.FieldDef) engine.FieldDef {
	return engine.FieldDef{Name: name, Type: "list", Optional: true, Nested: &engine.NestedFields{Items: &items}}
}

func ordering(fields ...engine.FieldDef) engine.Content {
	return engine.Content{Settings: table(running), Requests: []engine.RequestDef{{Type: "order", Handle: echo, Fields: engine.Some(fields)}}}
}

func shop() engine.WorldState {
	line := objectField("",
		engine.FieldDef{Name: "item", Type: "string", Choices: table(`["bread","cheese"]`)},
		engine.FieldDef{Name: "count", Type: "integer", Optional: true, Min: engine.Some(1.0)},
		engine.FieldDef{Name: "extra", Type: "table", Optional: true})
	content := ordering(listField("lines", line), objectField("to", engine.FieldDef{Name: "at", Type: "position", Optional: true}),
		engine.FieldDef{Name: "size", Type: "number", Optional: true, Choices: table(`[0.5,1]`)})
	return must(engine.NewWorld(must(engine.NewGameRules(content)), engine.Layout{Width: 1, Height: 1}))
}

func TestNestedFieldsAndChoices(t *testing.T) {
	play(t, shop(), `
		"type":"order","lines":[{"ITEM":"bread","count":2},{"item":"cheese"}] ~ {"lines":[{"count":2,"item":"bread"},{"item":"cheese"}]}
		"type":"order","lines":[],"to":[],"size":0.5 ~ {"lines":[],"size":0.5,"to":{}}
		"type":"order","to":{"at":[1,2]} ~ {"to":{"at":[1,2]}}
		"type":"order","lines":[{"item":"bred"}] => bad_request ~ did you mean \"bread\"
		"type":"order","lines":[{"item":"bread","count":0}] => bad_request ~ count is 0
		"type":"order","size":2 => bad_request ~ unknown size`)
	for members, message := range map[string]string{
		`"lines":[{}]`:                         `"item" is missing`,
		`"lines":[{"item":"bread","cuont":1}]`: `did you mean "count"`,
		`"lines":[3]`:                          `must be an object`,
		`"lines":{"item":"bread"}`:             `must be a list`,
		`"to":{"at":[1]}`:                      `two numbers`,
	} {
		_, err := shop().Rules().ParseRequest([]byte(`{"type":"order",` + members + `}`))
		assert.ErrorContains(t, err, message, members)
	}
}

func TestATableWithinNestedFieldsStaysExact(t *testing.T) {
	sparse := engine.Table{}.Set(engine.Number(5), engine.String("number")).With("5", engine.String("text"))
	fields := engine.Table{}.With("lines", engine.NewList(table(`{"item":"bread"}`).With("extra", sparse)))
	w := shop()
	_, result := reloaded(w.Enqueue(engine.Custom{Name: "order", Fields: fields}), w.Rules()).ProcessNextRequest()
	require.Nil(t, result.Rejection)
	assert.Equal(t, string(must(fields.MarshalBinary())), string(must(result.Output.(engine.Table).MarshalBinary())))
}

func TestWrongDeclarationsOfFields(t *testing.T) {
	deep := engine.FieldDef{Name: "x", Type: "string"}
	for range 17 {
		deep = objectField("x", deep)
	}
	for message, field := range map[string]engine.FieldDef{
		"only for a string":   {Name: "x", Type: "boolean", Choices: table(`[true]`)},
		"the choice 1.5":      {Name: "x", Type: "integer", Choices: table(`[1.5]`)},
		"items is only for":   {Name: "x", Type: "object", Nested: listField("", engine.FieldDef{Type: "any"}).Nested},
		"fields is only for":  {Name: "x", Type: "list", Nested: objectField("", engine.FieldDef{Name: "y", Type: "any"}).Nested},
		`unknown type "text"`: listField("x", engine.FieldDef{Type: "text"}),
		"at most 16 deep":     deep,
	} {
		_, err := engine.NewGameRules(ordering(field))
		assert.ErrorContains(t, err, message)
	}
}
