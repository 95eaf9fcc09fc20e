package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

var echo = engine.Hook{Run: func(_ *engine.Tx, call engine.Call) (engine.Value, error) {
	return call.Request.(engine.Custom).Fields, nil
}}

func command(name string, fields ...engine.FieldDef) engine.RequestDef {
	names := []string{}
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return engine.RequestDef{Type: name, Handle: echo, Fields: engine.Some(fields), Command: engine.Some(names)}
}

var commandRules = rulesWith(func(c *engine.Content) {
	c.Requests = []engine.RequestDef{
		command("pay", engine.FieldDef{Name: "to", Type: "string"}, engine.FieldDef{Name: "amount", Type: "integer"}, engine.FieldDef{Name: "note", Type: "string", Optional: true}),
		command("tp", engine.FieldDef{Name: "at", Type: "position"}, engine.FieldDef{Name: "quiet", Type: "boolean", Optional: true}),
		command("paint", engine.FieldDef{Name: "colors", Type: "list"}),
		command("home"),
		{Type: "set", Handle: echo, Command: engine.Some([]string{"key", "value"})},
		{Type: "hidden", Handle: echo},
	}
})

var commands = map[string]string{
	`/home`:                       `{"type":"home"}`,
	`  /PAY  bob 5 `:              `{"amount":5,"to":"bob","type":"pay"}`,
	`/pay 7 5 for  the "wood"`:    `{"amount":5,"note":"for  the \"wood\"","to":"7","type":"pay"}`,
	`/pay "Zoë B" 5 "two\nlines"`: `{"amount":5,"note":"two\nlines","to":"Zoë B","type":"pay"}`,
	`/tp 3 -4.5`:                  `{"at":[3,-4.5],"type":"tp"}`,
	`/tp 3,4 true`:                `{"at":[3,4],"quiet":true,"type":"tp"}`,
	`/tp 3, 4`:                    `{"at":[3,4],"type":"tp"}`,
	`/paint ["red", "blue"]`:      `{"colors":["red","blue"],"type":"paint"}`,
	`/set`:                        `{"type":"set"}`,
	`/set 1 "2"`:                  `{"key":1,"type":"set","value":"2"}`,
	`/set motd be kind`:           `{"key":"motd","type":"set","value":"be kind"}`,
}

func TestParseCommand(t *testing.T) {
	for line, want := range commands {
		request, err := commandRules.ParseCommand(line)
		require.NoError(t, err, line)
		assert.Equal(t, want, request.String(), line)
		assert.IsType(t, engine.Custom{}, must(commandRules.RequestFromTable(request)), line)
	}
}

func TestAWrongCommandSaysWhereAndHowToTypeIt(t *testing.T) {
	for _, c := range []struct{ line, message, from string }{
		{`/pya bob 5`, `unknown command "pya" (did you mean "pay"?)`, `/pya`},
		{`/hidden`, `unknown command "hidden"`, `/hidden`},
		{`/tick`, `unknown command "tick"`, `/tick`},
		{`/pay bob`, `amount is missing; type /pay <to> <amount> [note]`, ``},
		{`/pay bob five now`, `amount must be of the type integer`, `five`},
		{`/pay bob true`, `amount must be of the type integer`, `true`},
		{`/pay bob 1.5`, `amount must be of the type integer`, `1.5`},
		{`/tp 3`, `at must be of the type position; type /tp <at: x y> [quiet]`, `3`},
		{`/tp 3 4 5`, `quiet must be of the type boolean`, `5`},
		{`/home sweet home`, `there are too many values; type /home`, `sweet`},
	} {
		_, err := commandRules.ParseCommand(c.line)
		var failure *engine.ParseError
		require.ErrorAs(t, err, &failure, c.line)
		assert.Contains(t, failure.Message, c.message, c.line)
		assert.Equal(t, strings.LastIndex(c.line, c.from), failure.Offset, c.line)
	}
}

func FuzzParseCommand(f *testing.F) {
	for line := range commands {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		table, err := commandRules.ParseCommand(line)
		if err != nil {
			var failure *engine.ParseError
			require.ErrorAs(t, err, &failure)
			require.True(t, failure.Offset >= 0 && failure.Offset <= len(line))
			return
		}
		require.Nil(t, table.Field("actor"))
		_, err = commandRules.RequestFromTable(table)
		if table.Depth() <= engine.MaxValueDepth {
			require.NoError(t, err)
		}
	})
}
