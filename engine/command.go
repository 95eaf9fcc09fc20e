package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// CommandPrefix starts a line that a player types as a command.
const CommandPrefix = "/"

// CommandFields returns the fields that a command's values go to. One that is not declared takes anything.
func (d RequestDef) CommandFields() []FieldDef {
	fields := make([]FieldDef, len(d.Command.value))
	for i, name := range d.Command.value {
		fields[i] = FieldDef{Name: name, Type: "any", Optional: true}
		if j := slices.IndexFunc(d.Fields.value, func(f FieldDef) bool { return f.Name == name }); j >= 0 {
			fields[i] = d.Fields.value[j]
		}
	}
	return fields
}

func (d *RequestDef) checkCommand(report reporter) {
	if !d.Command.given {
		return
	}
	var declared []string
	for _, field := range d.Fields.value {
		declared = append(declared, field.Name)
		if !field.Optional && field.Name != "actor" && !slices.Contains(d.Command.value, field.Name) {
			report.errorf("the command leaves out the field %q, which the request needs", field.Name)
		}
	}
	for i, name := range d.Command.value {
		switch folded := strings.ToLower(name); {
		case folded == "actor" || slices.Contains(envelopeNames, folded) || slices.Index(d.Command.value, name) < i:
			report.index(i).errorf("a command cannot take %q, or take a field twice", name)
		case d.Fields.given && !slices.Contains(declared, name):
			report.index(i).errorf("the request has no field %q%s", name, suggest.Choices(name, declared))
		}
	}
}

// Usage returns how the request is typed as a command, such as "/pay <to> <amount> [note]", or "" if it is none.
func (d RequestDef) Usage() string {
	if !d.Command.given {
		return ""
	}
	words := []string{CommandPrefix + d.Type}
	for _, field := range d.CommandFields() {
		name := field.Name
		if field.Type == "position" {
			name += ": x y"
		}
		if field.Optional {
			words = append(words, "["+name+"]")
		} else {
			words = append(words, "<"+name+">")
		}
	}
	return strings.Join(words, " ")
}

// ParseCommand reads a line such as "/pay bob 5 for the wood", and returns its request as a table without an actor.
// Values are words, or text in double quotes. A position is two numbers, and a last string takes the rest of the line.
// The error is a [*ParseError].
func (r *GameRules) ParseCommand(line string) (Table, error) {
	p := commandParser{line: line, rest: strings.TrimPrefix(strings.TrimSpace(line), CommandPrefix)}
	name := p.word()
	def := r.requests[strings.ToLower(name)]
	if def == nil || !def.Command.given {
		return Table{}, &ParseError{Message: fmt.Sprintf("unknown command %.64q%s", name, suggest.Choices(name, r.commandNames()))}
	}
	request := Table{}.With("type", String(def.Type))
	fields := def.CommandFields()
	for i, field := range fields {
		if p.rest == "" && field.Optional {
			continue
		}
		if p.rest == "" {
			return Table{}, p.mistake(def, field.Name+" is missing")
		}
		start := p
		value, ok := p.value(field, i == len(fields)-1)
		if !ok {
			return Table{}, start.mistake(def, fmt.Sprintf("%s must be of the type %s", field.Name, field.Type))
		}
		request = request.With(field.Name, value)
	}
	if p.rest != "" {
		return Table{}, p.mistake(def, "there are too many values")
	}
	return request, nil
}

func (r *GameRules) commandNames() (names []string) {
	for _, def := range r.requests {
		if def.Command.given {
			names = append(names, def.Type)
		}
	}
	slices.Sort(names)
	return names
}

type commandParser struct{ line, rest string }

func (p *commandParser) mistake(def *RequestDef, problem string) error {
	offset := len(strings.TrimRightFunc(p.line, unicode.IsSpace)) - len(p.rest)
	return &ParseError{offset, problem + "; type " + def.Usage()}
}

func (p *commandParser) word() (word string) {
	end := strings.IndexFunc(p.rest, unicode.IsSpace)
	if end < 0 {
		end = len(p.rest)
	}
	word = p.rest[:end]
	if quoted, err := strconv.QuotedPrefix(p.rest); err == nil && p.rest[0] == '"' {
		end = len(quoted)
		word, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
	}
	p.rest = strings.TrimSpace(p.rest[end:])
	return word
}

func (p *commandParser) value(field FieldDef, last bool) (Value, bool) {
	if field.Type == "position" {
		p.rest = strings.TrimSpace(strings.Replace(p.rest, ",", " ", commaAfterFirst(p.rest)))
		x, hasX := jsonOrText(p.word()).(Number)
		y, hasY := jsonOrText(p.word()).(Number)
		return NewList(x, y), hasX && hasY
	}
	whole, quoted := p.rest, p.rest[0] == '"'
	word := p.word()
	if last && p.rest != "" && field.Type != "number" && field.Type != "integer" && field.Type != "boolean" {
		word, quoted, p.rest = whole, false, ""
	}
	if field.Type == "string" || (quoted && field.Type == "any") {
		return String(word), true
	}
	value := jsonOrText(word)
	return value, hasType(value, field.Type)
}

// hasType leaves a field's bounds, choices and nested fields to the request's decoder.
func hasType(value Value, fieldType string) bool {
	switch value := value.(type) {
	case Bool:
		return fieldType == "boolean" || fieldType == "any"
	case Number:
		return fieldType == "number" || fieldType == "any" || (fieldType == "integer" && value == Number(math.Trunc(float64(value))))
	case Table:
		return FieldDef{Type: fieldType}.holdsTable(value)
	}
	return fieldType == "any"
}

// commaAfterFirst returns 1 if the first word holds a comma, as in "3,4" and "3, 4", and otherwise 0.
func commaAfterFirst(text string) int {
	first, _, _ := strings.Cut(text, " ")
	return min(strings.Count(first, ","), 1)
}

func jsonOrText(word string) Value {
	value, err := ParseJSON([]byte(word))
	if err != nil {
		return String(word)
	}
	return value
}
