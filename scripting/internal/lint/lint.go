// Package lint finds mistakes in packs' Lua without running it. A false alarm is worse than a miss, so
// whatever cannot be told from the source is taken to be right.
//
// [Check] works in three stages:
//
//  1. index.go flattens each syntax tree into lists of sites: names, fields, calls and so on.
//  2. hooks.go learns which functions run as hooks, and what their parameters are. It and all that follows
//     ask value.go what an expression stands for, and doubt.go whether code waits on something optional.
//  3. names.go, frozen.go and requests.go warn. So does ids.go, of the literals that uses.go finds.
//     Then mentions.go lists the texts by which scripts may give things.
package lint

import (
	"fmt"
	"maps"
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/rewrite"
)

const (
	// maxWarnings is how many warnings one file gets.
	maxWarnings = 100
	// maxCompared is how many names one run compares with misspelt ones, in search of suggestions.
	maxCompared = 2_000_000
)

// Globals is the key of the globals in [Pack.Members].
const Globals = "_G"

// A Pack is the Lua of one pack that has loaded.
type Pack struct {
	Name  string
	Files map[string]string // source by path within the pack
	// Members are the names that its scripts can see, by the path of the table that has them, such as
	// "sandbox.int", "ctx" or [Globals].
	Members    map[string][]string
	Data       []string // the names that sandbox.data takes
	Words      []string // the keys and texts in that data
	Dialogs    []string // the names that ctx.open takes
	Incomplete bool     // one of its optional dependencies is not loaded
}

// A Warning is a likely mistake.
type Warning struct {
	File    string // the pack's name, a slash, and the path within the pack
	Line    int
	Message string
}

// Check reads packs that load together. Without rules it checks no IDs. It skips files that do not parse.
// The keys of aliases are the earlier IDs of items.
func Check(packs []Pack, rules *engine.GameRules, aliases map[string]string) ([]Warning, Mentions) {
	c := newChecker(rules, aliases)
	for _, p := range packs {
		c.add(p)
	}
	c.bindFields()
	c.findHooks()
	c.settled = map[ast.Expr]value{}
	c.findProbes()
	c.checkGlobals()
	c.checkMembers()
	c.checkWrites()
	if rules != nil {
		c.checkRequestFields()
		c.checkIDs()
	}
	return c.warnings, c.mentions()
}

type checker struct {
	index
	rules    *engine.GameRules
	packs    map[string]*pack
	catalogs map[kind]*catalog
	forms    map[string]form
	types    map[*binding][]string // of the requests that a parameter gets
	uses     []use
	passive  map[ast.Expr]bool  // literals that cannot give a player anything
	settled  map[ast.Expr]value // the values that took long to learn; nil while they may still change
	doubts   map[ast.Expr]doubt

	warnings []Warning
	warned   map[Warning]bool
	compared int
}

func newChecker(rules *engine.GameRules, aliases map[string]string) *checker {
	return &checker{
		index: newIndex(), rules: rules, packs: map[string]*pack{}, catalogs: catalogsOf(rules, aliases),
		forms: map[string]form{}, types: map[*binding][]string{},
		passive: map[ast.Expr]bool{}, doubts: map[ast.Expr]doubt{}, warned: map[Warning]bool{},
	}
}

type pack struct {
	Pack
	files    map[string]*file
	globals  map[string]*binding
	members  map[string]*catalog
	catalogs map[kind]*catalog // of the kinds that differ from pack to pack
	assigned map[string]bool   // paths, such as "table.unpack"
	words    map[string]bool   // the texts that it has other than as IDs

	hasAbsentFriend bool // it asks sandbox.has about a pack that is not loaded
	hasOpenGlobals  bool // _G has a metatable, which may answer for any name
}

type file struct {
	pack     *pack
	path     string
	main     *function
	locals   map[string]int  // the line that first declares each
	probed   map[string]bool // the paths whose presence it tests
	isNative bool            // it is written for this engine, and so is no general library
	warnings int
}

func (c *checker) add(source Pack) {
	p := &pack{
		Pack: source, files: map[string]*file{}, globals: map[string]*binding{}, members: map[string]*catalog{},
		assigned: map[string]bool{}, words: map[string]bool{},
		catalogs: map[kind]*catalog{aDialog: listed(source.Dialogs), aDataFile: listed(source.Data), aDataKey: listed(source.Words)},
	}
	c.packs[p.Name] = p
	for path, names := range source.Members {
		p.members[path] = listed(names)
	}
	for _, path := range slices.Sorted(maps.Keys(source.Files)) {
		tree, err := rewrite.Parse(path, source.Files[path])
		if err == nil {
			p.files[path] = &file{pack: p, path: path, locals: map[string]int{}, probed: map[string]bool{}}
			c.addFile(p.files[path], tree)
		}
	}
}

func (c *checker) warn(f *file, at ast.PositionHolder, format string, args ...any) {
	if f.warnings > maxWarnings {
		return
	}
	w := Warning{f.pack.Name + "/" + f.path, at.Line(), fmt.Sprintf(format, args...)}
	if c.warned[w] {
		return
	}
	c.warned[w] = true
	f.warnings++
	if f.warnings > maxWarnings {
		w.Line = 0
		w.Message = fmt.Sprintf("this file has more warnings than the %d that are shown", maxWarnings)
	}
	c.warnings = append(c.warnings, w)
}

// hint is suggest.Hint within the run's budget.
func (c *checker) hint(name string, candidates []string) string {
	c.compared += len(candidates)
	if c.compared > maxCompared {
		return ""
	}
	return suggest.Hint(name, slices.Values(candidates))
}
