package loader

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// ParseWorld reads a starting world, with another seed if one is given. It finds a world's mistakes
// even if the packs have their own, but the state is usable only if neither has errors.
func (s *Set) ParseWorld(file, text string, seed engine.Optional[uint64]) (engine.WorldState, diag.Problems) {
	rules := cmp.Or(s.Rules, s.outline)
	root, problems := tomltree.Parse(file, text, "legend")
	if root.Broken {
		return engine.WorldState{}, problems
	}
	f := newFields(root, "", &problems)
	layout, rowLines := readLayout(f)
	layout.Seed = seed.Or(layout.Seed)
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
		rules.Settings().All()(func(name, _ engine.Value) bool { return yield(string(name.(engine.String))) })
	}
	for _, field := range settings.Fields {
		if engine.DefaultSettings().Field(field.Key) == nil && rules.Settings().Field(field.Key) == nil {
			problems.Warnf(field.Pos, "no pack has the setting %q%s", field.Key, suggest.Hint(field.Key, declared))
		}
	}
}

// readLayout also returns the line of each row of the map.
func readLayout(f *fields) (layout engine.Layout, rowLines []int) {
	layout = engine.Layout{
		Seed:     read(f, "seed", f.asSeed).Or(0),
		Spawn:    read(f, "spawn", f.asPosition).Or(engine.Position{}),
		Width:    f.whole("width").Or(0),
		Height:   f.whole("height").Or(0),
		Legend:   f.legend(),
		Chests:   tables(f, "chests", readChest),
		Mobs:     tables(f, "mobs", readSpawn),
		Settings: f.data("settings"),
	}
	if n := f.take("map"); n == nil {
		f.require("width", "height")
	} else {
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

func (f *fields) legend() map[rune]string {
	legend := map[rune]string{}
	for _, entry := range f.entries("legend") {
		if utf8.RuneCountInString(entry.Key) != 1 {
			f.errorf(entry.Pos, "the legend's key %q must be one character", entry.Key)
			continue
		}
		symbol, _ := utf8.DecodeRuneInString(entry.Key)
		legend[symbol], _ = f.asText(entry.Value, "the legend's "+entry.Key)
	}
	return legend
}

func readChest(f *fields) engine.ChestSpec {
	f.require("item", "at")
	return engine.ChestSpec{
		ID:    f.text("id").Or(""),
		Item:  f.text("item").Or(""),
		At:    read(f, "at", f.asPosition).Or(engine.Position{}),
		Slots: tables(f, "slots", readStack),
	}
}

// readStack reads {} as an empty slot, since TOML has no null.
func readStack(f *fields) engine.StackSpec {
	if len(f.node.Fields) > 0 {
		f.require("item")
	}
	return engine.StackSpec{
		Item:         f.text("item").Or(""),
		Count:        f.whole("count"),
		Slots:        tables(f, "slots", readStack),
		Enchantments: tables(f, "enchantments", (*fields).effectSpec),
	}
}

func readSpawn(f *fields) engine.Spawn {
	f.require("mob", "at")
	return engine.Spawn{Mob: f.text("mob").Or(""), ID: f.text("id").Or(""), At: read(f, "at", f.asPosition).Or(engine.Position{})}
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
