package loader

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// ParseWorld reads a starting world, with another seed if one is given. It finds a world's mistakes
// even if the packs have their own, but the state is usable only if neither has errors.
func (s *Set) ParseWorld(file, text string, seed engine.Optional[uint64]) (engine.WorldState, diag.Problems) {
	return s.ParseWorldWith(file, text, seed, engine.Table{})
}

// ParseWorldWith is [Set.ParseWorld] with settings, which have been checked, over the file's own.
func (s *Set) ParseWorldWith(file, text string, seed engine.Optional[uint64], settings engine.Table) (engine.WorldState, diag.Problems) {
	rules := cmp.Or(s.Rules, s.outline)
	root, problems := tomltree.Parse(file, text)
	if root.Broken {
		return engine.WorldState{}, problems
	}
	f := newFields(root, "", &problems)
	layout, rowLines := readLayout(f)
	layout.Seed = seed.Or(layout.Seed)
	for name, value := range settings.All() {
		layout.Settings = layout.Settings.Set(name, value)
	}
	f.finish()
	if rules == nil {
		return engine.WorldState{}, problems
	}
	world, err := engine.NewWorld(rules, layout)
	found, _ := errors.AsType[engine.Problems](err)
	for _, problem := range found {
		if s.gaps.explain(problem, root, problem.Path) {
			continue
		}
		if row, err := strconv.Atoi(problem.Path[len(problem.Path)-1]); err == nil && problem.Path[0] == "map" {
			f.errorf(diag.Pos{File: file, Line: rowLines[row]}, "%s", problem.Message)
		} else if root.Get(problem.Path[0]) == nil && len(rowLines) > 0 {
			f.blame([]string{"map"}, "the map's "+problem.Message)
		} else {
			f.blame(problem.Path, problem.Message)
		}
	}
	if failure, ok := errors.AsType[*engine.Rejection](err); ok {
		problems = append(problems, s.ScriptProblem(failure, diag.Pos{File: file}))
	}
	if s.Rules != nil && !problems.HasErrors() {
		warnOfUnknownSettings(root.Get("settings"), rules, &problems)
		warnOfUnusableSettings(root.Get("settings"), layout.Settings, rules, &problems)
		if err != nil {
			problems.Errorf(root.Pos, "%v", err)
		}
	}
	problems.Sort()
	return world, problems
}

// warnOfUnknownSettings names the settings that neither the engine nor a pack has.
func warnOfUnknownSettings(settings *diag.Node, rules *engine.GameRules, problems *diag.Problems) {
	if settings == nil {
		return
	}
	declared := func(yield func(string) bool) {
		for _, known := range []engine.Table{rules.Settings(), engine.DefaultSettings()} {
			for name := range known.All() {
				if !yield(string(name.(engine.String))) {
					return
				}
			}
		}
	}
	for _, field := range settings.Fields {
		if engine.DefaultSettings().Field(field.Key) == nil && rules.Settings().Field(field.Key) == nil {
			problems.Warnf(field.Pos, "no pack has the setting %q%s", field.Key, suggest.Hint(field.Key, declared))
		}
	}
}

// warnOfUnusableSettings names those of a world's settings that the engine leaves to scripts for their values, though no pack has them.
func warnOfUnusableSettings(node *diag.Node, settings engine.Table, rules *engine.GameRules, problems *diag.Problems) {
	if node == nil {
		return
	}
	for _, field := range node.Fields {
		err := engine.CheckSetting(field.Key, settings.Field(field.Key))
		if err != nil && rules.Settings().Field(field.Key) == nil {
			problems.Warnf(field.Pos, "%v, so the engine does not read it", err)
		}
	}
}

var worldKeys = newTable(schema.Table{Name: "world", Help: "A starting world: a size or a map, and what stands in it.", Unless: "map"},
	key("seed", "Starts the world's random numbers; 0 by default.", aSeed,
		func(d *engine.Layout) *uint64 { return &d.Seed }),
	key("spawn", "Where players appear, as [x, y].", aPosition,
		func(d *engine.Layout) *engine.Position { return &d.Spawn }),
	key("width", "Cells from left to right; the map's by default.", wholeIn(1, engine.MaxMapSide),
		func(d *engine.Layout) *int { return &d.Width }).required(),
	key("height", "Cells from top to bottom; the map's by default.", wholeIn(1, engine.MaxMapSide),
		func(d *engine.Layout) *int { return &d.Height }).required(),
	key("legend", "The block that each symbol of the map stands for.", aLegend.with("propertyNames", map[string]int{"minLength": 1, "maxLength": 1}),
		func(d *engine.Layout) *map[rune]string { return &d.Legend }),
	key("chests", "Placed chests.", listOf(tableOf(chestKeys)),
		func(d *engine.Layout) *[]engine.ChestSpec { return &d.Chests }),
	key("mobs", "The mobs that are there from the start.", listOf(tableOf(spawnKeys)),
		func(d *engine.Layout) *[]engine.Spawn { return &d.Mobs }),
	settingsKey(func(d *engine.Layout) *engine.Table { return &d.Settings }),
	keyReadElsewhere[engine.Layout]("map", `Rows of symbols from y = 0, as one text or a list. "." is empty.`,
		listOf(aText).with("type", []schema.Base{schema.String, schema.Array}).Type),
)

var chestKeys = newTable(schema.Table{Name: "chest", Help: "A placed chest."},
	key("id", "What requests call it; generated by default.", aText,
		func(d *engine.ChestSpec) *string { return &d.ID }),
	key("item", "The ID of an item of the kind chest.", idOf("item"),
		func(d *engine.ChestSpec) *string { return &d.Item }).required(),
	key("at", "Its cell, as [x, y].", aPosition,
		func(d *engine.ChestSpec) *engine.Position { return &d.At }).required(),
	key("slots", "Its contents, slot by slot.", listOf(tableOf(stackKeys())),
		func(d *engine.ChestSpec) *[]engine.StackSpec { return &d.Slots }),
)

// stackKeys is a function because a stack holds stacks. An empty slot is {}, since TOML has no null.
func stackKeys() *table[engine.StackSpec] {
	t := newTable[engine.StackSpec](schema.Table{Name: "stack", Help: "A stack of items, or {} for an empty slot.", MayBeEmpty: true})
	t.add(
		key("item", "The item's ID.", idOf("item"),
			func(d *engine.StackSpec) *string { return &d.Item }).required(),
		key("count", "How many, up to the item's max_stack; 1 by default.", optional(wholeIn(0, engine.MaxStackSize)),
			func(d *engine.StackSpec) *engine.Optional[int] { return &d.Count }),
		key("slots", "The contents of a carried chest.", listOf(tableOf(t)),
			func(d *engine.StackSpec) *[]engine.StackSpec { return &d.Slots }),
		key("enchantments", "Lasting effects on gear.", listOf(tableOf(enchantmentKeys)).with("maxItems", engine.MaxEffects),
			func(d *engine.StackSpec) *[]engine.EffectSpec { return &d.Enchantments }),
		key("label", "Shown in place of the item's name.", aText,
			func(d *engine.StackSpec) *string { return &d.Label }),
		key("bar", "A bar under its icon, from 0 to 1.", optional(numberIn(0, 1)),
			func(d *engine.StackSpec) *engine.Optional[float64] { return &d.Bar }),
		key("data", "A table for each pack, under the pack's name, which its scripts read with ctx.data_of.", dataByPack,
			func(d *engine.StackSpec) *engine.Table { return &d.Data }),
	)
	return t
}

var spawnKeys = newTable(schema.Table{Name: "spawn", Help: "A mob in the world."},
	key("mob", "The ID of its kind.", idOf("mob"),
		func(d *engine.Spawn) *string { return &d.Mob }).required(),
	key("id", "What requests call it; generated by default.", aText,
		func(d *engine.Spawn) *string { return &d.ID }),
	key("at", "Where it stands, as [x, y].", aPosition,
		func(d *engine.Spawn) *engine.Position { return &d.At }).required(),
)

var (
	dataByPack = valueType[engine.Table]{Type: schema.Type{Base: schema.Object, Elem: &anyTable.Type}, read: (*fields).asSavedData}
	aSeed      = valueType[uint64]{Type: schema.Type{Base: schema.Integer}, read: (*fields).asSeed}
	aPosition  = valueType[engine.Position]{Type: listOf(aNumber).with("minItems", 2).with("maxItems", 2).Type, read: (*fields).asPosition}
	aLegend    = valueType[map[rune]string]{Type: schema.Type{Base: schema.Object, Elem: &aText.Type}, read: (*fields).asLegend}
)

// readLayout also returns the line of each row of the map.
func readLayout(f *fields) (layout engine.Layout, rowLines []int) {
	layout = worldKeys.read(f, layout)
	if n := f.node.Get("map"); n != nil {
		_, spaceIsBlock := layout.Legend[' ']
		layout.Map, rowLines = f.mapRows(n, !spaceIsBlock)
	}
	return layout, rowLines
}

// mapRows reads a map that is one text, or a list of rows. With trim, it may be indented.
func (f *fields) mapRows(n *diag.Node, trim bool) (rows []string, lines []int) {
	add := func(row string, line int) {
		if trim {
			row = strings.Trim(row, " \t")
		}
		if row != "" {
			rows = append(rows, row)
			lines = append(lines, line)
		}
	}
	if n.Kind == diag.List {
		for _, item := range n.Items {
			if f.is(item, "each row of the map", diag.String) {
				add(item.Text, item.Pos.Line)
			}
		}
	} else if f.is(n, "map", diag.String) {
		for i, row := range strings.Split(n.Text, "\n") {
			add(row, n.Pos.Line+i)
		}
	}
	if len(rows) == 0 && !f.faulty[n] {
		f.reject(n, "the map has no rows")
	}
	if f.faulty[n] {
		f.faulty[f.node] = true // the size is unknown
	}
	return rows, lines
}

func (f *fields) asLegend(n *diag.Node, what string) (map[rune]string, bool) {
	legend := map[rune]string{}
	for _, entry := range f.entries(n, what) {
		if utf8.RuneCountInString(entry.Key) != 1 {
			f.errorf(entry.Pos, "the legend's key %q must be one character", entry.Key)
			continue
		}
		symbol, _ := utf8.DecodeRuneInString(entry.Key)
		legend[symbol], _ = f.asText(entry.Value, "the legend's "+entry.Key)
	}
	return legend, true
}

func (f *fields) asSeed(n *diag.Node, what string) (uint64, bool) {
	if n.Kind == diag.Int {
		return uint64(n.Int), true
	}
	seed, ok := f.asWhole(n, what)
	return uint64(seed), ok
}

func (f *fields) asPosition(n *diag.Node, what string) (engine.Position, bool) {
	if n.Kind != diag.List || len(n.Items) != 2 {
		f.reject(n, "%s must be a list of two numbers, [x, y]", what)
		return engine.Position{}, false
	}
	x, xOK := f.asNumber(n.Items[0], "x")
	y, yOK := f.asNumber(n.Items[1], "y")
	f.faulty[n] = !xOK || !yOK
	return engine.Position{X: x, Y: y}, xOK && yOK
}
