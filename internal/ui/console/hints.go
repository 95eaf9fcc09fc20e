package console

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const maxHints = 8

// A Hint explains or completes a command that is being typed.
type Hint struct {
	Text string `json:"text"`
	Help string `json:"help,omitzero"`
	Line string `json:"line,omitzero"` // the whole line, if taking the hint completes it
}

// hints offers commands while the first word is typed, and then that command's usage and values.
func (t *turn) hints(line string) (hints []Hint) {
	rest, isCommand := strings.CutPrefix(line, engine.CommandPrefix)
	if !isCommand {
		return nil
	}
	name, values, named := strings.Cut(rest, " ")
	name = strings.ToLower(name)
	for _, c := range t.commands() {
		hint := Hint{Text: textfile.Printable(c.usage), Help: textfile.Printable(c.help)}
		switch {
		case !named && strings.HasPrefix(c.name, name):
			hint.Line = engine.CommandPrefix + c.name + " "
			hints = append(hints, hint)
		case c.name == name:
			hints = append(t.valueHints(c, line, values), hint)
		}
	}
	if named && len(hints) > maxHints {
		return slices.Delete(hints, maxHints-1, len(hints)-1)
	}
	return hints[:min(len(hints), maxHints)]
}

// valueHints completes the last word of a line.
func (t *turn) valueHints(c command, line, values string) (hints []Hint) {
	start := values[strings.LastIndex(values, " ")+1:]
	before := len(strings.Fields(strings.TrimSuffix(values, start)))
	for _, field := range c.fields {
		if before == 0 {
			for _, value := range t.valuesFor(field) {
				if strings.HasPrefix(strings.ToLower(value), strings.ToLower(start)) {
					hints = append(hints, Hint{Text: textfile.Printable(value), Line: strings.TrimSuffix(line, start) + asWord(value) + " "})
				}
			}
		}
		before--
		if field.Type == "position" {
			before--
		}
	}
	return hints
}

// valuesFor returns a field's choices, or else goes by its name.
func (t *turn) valuesFor(field engine.FieldDef) (values []string) {
	world := t.Table.World()
	switch {
	case field.Choices.Size() > 0:
		for _, choice := range field.Choices.All() {
			values = append(values, fmt.Sprint(choice))
		}
	case field.Type == "boolean":
		values = []string{"true", "false"}
	case field.Name == "to", field.Name == "target", field.Name == "player":
		values = slices.Collect(world.PlayerIDs())
	case field.Name == "item":
		for _, item := range world.Rules().Items(func(engine.Item) bool { return true }) {
			values = append(values, item.ID())
		}
	}
	return values
}

func asWord(value string) string {
	quoted := strconv.Quote(value)
	if strings.Contains(value, " ") || len(quoted) > len(value)+2 {
		return quoted
	}
	return value
}
