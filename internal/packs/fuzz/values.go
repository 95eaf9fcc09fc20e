package fuzz

import (
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// Values that scripts often forget.
var (
	oddTexts   = []string{"", " ", "0", "-1", "%", "%s", "(", "é", "nobody", "a b", strings.Repeat("long ", 60)}
	oddNumbers = []float64{0, -1, -5, 0.5, -0.5, 1.5, 64, 65, 1000, -1000, 1e9, -1e9, engine.MaxWhole}
)

// maxValueDepth bounds the lists and objects that are made up where nothing is declared.
const maxValueDepth = 2

// fill gives a request, or an object within one, values for its declared fields.
func (g *game) fill(table engine.Table, fields []engine.FieldDef, actor string, depth int) engine.Table {
	for _, field := range fields {
		if table.Field(field.Name) == nil && (!field.Optional || g.chance(60)) {
			table = table.With(field.Name, g.value(field, actor, depth))
		}
	}
	return table
}

// fieldsOf returns a request's fields. Where it declares none, they are some that the theme's scripts read.
func (g *game) fieldsOf(def engine.RequestDef) []engine.FieldDef {
	fields, declared := def.Fields.Get()
	if !declared {
		for _, name := range g.theme.fields[:min(len(g.theme.fields), 12)] {
			fields = append(fields, engine.FieldDef{Name: name, Type: "any", Optional: true})
		}
	}
	return fields
}

// mutated returns a request with another value in one of its fields.
func (g *game) mutated(fields engine.Table) engine.Table {
	kind, _ := fields.Field("type").(engine.String)
	actor, _ := fields.Field("actor").(engine.String)
	def, _ := g.rules.DescribeRequest(string(kind))
	field := pick(g.dice, g.fieldsOf(def))
	switch {
	case kind == "join":
		return g.withBelongings(fields)
	case actor != "" && (field.Name == "" || field.Name == "actor" || g.chance(20)):
		return fields.With("actor", engine.String(g.actor()))
	case field.Name == "":
		return fields
	case field.Optional && g.chance(25):
		return fields.With(field.Name, nil)
	}
	return fields.With(field.Name, g.value(field, string(actor), 0))
}

// value makes one that the field's declaration allows.
func (g *game) value(field engine.FieldDef, actor string, depth int) engine.Value {
	if choices := field.Choices.Size(); choices > 0 {
		return field.Choices.Item(float64(1 + g.IntN(choices)))
	}
	if g.chance(25) {
		if earlier := g.recall(field.Name); earlier != nil {
			return earlier
		}
	}
	switch field.Type {
	case "string":
		return engine.String(g.text(field.Name, actor))
	case "number", "integer":
		return g.number(field)
	case "duration":
		return pick(g.dice, []engine.Value{engine.Number(1), engine.Number(2), engine.Number(30), engine.String("till_death"), engine.String("permanent")})
	case "boolean":
		return engine.Bool(g.chance(60))
	case "position":
		return g.position(actor)
	case "list":
		return g.list(field, actor, depth+1)
	case "object":
		return g.object(field, actor, depth+1)
	case "table":
		field.Type = pick(g.dice, []string{"list", "object"})
	default:
		field.Type = g.typeFor(field.Name, depth)
	}
	return g.value(field, actor, depth)
}

// typeFor guesses the type of a field that may hold anything.
func (g *game) typeFor(name string, depth int) string {
	switch {
	case name == "at" && g.chance(80):
		return "position"
	case depth < maxValueDepth && g.chance(15):
		return pick(g.dice, []string{"position", "list", "object", "boolean"})
	}
	return pick(g.dice, []string{"string", "integer"})
}

func (g *game) list(field engine.FieldDef, actor string, depth int) engine.Table {
	entry := engine.FieldDef{Type: g.typeFor("", depth)}
	if field.Nested != nil && field.Nested.Items != nil {
		entry = *field.Nested.Items
	}
	entry.Name = strings.TrimSuffix(field.Name, "s")
	items := make([]engine.Value, pick(g.dice, []int{0, 1, 1, 2, 2, 3, 5}))
	for i := range items {
		items[i] = g.value(entry, actor, depth)
	}
	return engine.NewList(items...)
}

func (g *game) object(field engine.FieldDef, actor string, depth int) engine.Table {
	object := engine.NewObject(nil)
	if field.Nested != nil {
		return g.fill(object, field.Nested.Fields, actor, depth)
	}
	for range g.IntN(4) {
		name := g.text("", actor)
		object = object.With(name, g.value(engine.FieldDef{Name: name, Type: "any"}, actor, depth))
	}
	return object
}

func (g *game) number(field engine.FieldDef) engine.Number {
	least := field.Min.Or(math.Inf(-1))
	most := field.Max.Or(math.Inf(1))
	n := float64(g.IntN(4))
	switch roll := g.IntN(100); {
	case roll < 15:
		n = pick(g.dice, oddNumbers)
	case roll < 40:
		n = g.constant() + pick(g.dice, []float64{0, 0, 0, 1, -1})
	case roll < 50:
		heard, _ := g.overheard().(engine.Number)
		n = float64(heard) + pick(g.dice, []float64{0, 0, 1, -1})
	case roll < 57:
		n = -g.constant() - float64(g.IntN(3))
	case roll < 70:
		n = field.Min.Or(0) + math.Floor(g.Float64()*min(most-field.Min.Or(0)+1, 120))
	}
	if field.Type == "integer" {
		n = math.Trunc(n)
		least = math.Ceil(least)
		most = math.Floor(most)
	}
	return engine.Number(min(max(n, least), most) + 0) // -0 + 0 is 0
}

// textSources say what a field is likely to hold, by a word in its name.
var textSources = []struct {
	words []string
	draw  func(g *game, actor string) string
}{
	{[]string{"target", "victim", "enemy"}, (*game).entityNear},
	{[]string{"actor", "player", "to", "from", "who", "owner", "friend", "view"}, func(g *game, _ string) string { return g.actor() }},
	{[]string{"item", "block", "ware", "goods"}, (*game).carriedItem},
	{[]string{"container", "chest"}, (*game).container},
	{[]string{"mob"}, func(g *game, _ string) string { return g.mob() }},
	{[]string{"recipe"}, func(g *game, _ string) string { return g.recipe() }},
	{[]string{"effect"}, func(g *game, _ string) string { return g.effect() }},
}

func (g *game) text(name, actor string) string {
	words := strings.Split(strings.ToLower(name), "_")
	for _, source := range textSources {
		if slices.ContainsFunc(source.words, func(word string) bool { return slices.Contains(words, word) }) && g.chance(85) {
			return source.draw(g, actor)
		}
	}
	switch roll := g.IntN(100); {
	case roll < 10:
		return pick(g.dice, oddTexts)
	case roll < 35:
		return pick(g.dice, textSources).draw(g, actor)
	case roll < 55:
		if heard, isText := g.overheard().(engine.String); isText {
			return string(heard)
		}
	case roll < 60:
		return g.literal() + " " + g.text("", actor)
	}
	return g.literal()
}

// maxRecall is how many steps back a game looks for a value to use again.
const maxRecall = 24

// recall returns what a recent step had in a field of that name, or nil. Later steps are the likelier.
func (g *game) recall(name string) (value engine.Value) {
	for p := g.at; p.parent != nil && p.depth > g.at.depth-maxRecall; p = p.parent {
		if earlier := p.step.fields.Field(name); earlier != nil {
			value = earlier
			if g.chance(50) {
				break
			}
		}
	}
	return value
}

// overheard returns a key or a plain value from a recent output or event, or from a pack's data. It may be nil.
func (g *game) overheard() engine.Value {
	value := pick(g.dice, g.heard)
	if value == nil || g.chance(40) {
		value = g.at.world.Data(pick(g.dice, g.themes.names))
		if g.chance(60) {
			value = g.at.world.Data(g.Suite.Source.Name)
		}
	}
	for {
		table, isTable := value.(engine.Table)
		if !isTable {
			return value
		}
		key, entry := g.entryOf(table)
		if key == nil || g.chance(25) {
			return key
		}
		value = entry
	}
}

// entryOf picks among the first entries of a table. It returns nil for an empty one.
func (g *game) entryOf(table engine.Table) (key, value engine.Value) {
	const reach = 32
	skipped := g.IntN(min(max(table.Size(), 1), reach))
	for key, value = range table.All() {
		if skipped == 0 {
			break
		}
		skipped--
	}
	return key, value
}
