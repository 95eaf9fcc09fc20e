package scripting

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/lint"
)

// A Review is what can be learnt from the source of some packs' Lua without running it.
type Review struct {
	// Warnings are likely mistakes, such as an undefined global or a misspelt ID in a hook. Their wording and
	// their number may change from release to release.
	Warnings []*Error
	// MayGive reports whether the scripts, or the data that they can read, name an item, a mob or a "#tag" in a way
	// that could bring it into a world. Defining, taking, counting and comparing are not such ways.
	MayGive func(id string) bool
	// BreaksBlocks is whether some script calls ctx.break_block, which needs no tool.
	BreaksBlocks bool
}

// Review reads all the packs' Lua, after [Loader.Finish]. The rules are those that were made of the packs; with nil,
// only the warnings that need none are filled in. The settings are those of a world. Incomplete names the packs
// that lack an optional dependency, and so may use IDs that nothing defines.
func (l *Loader) Review(rules *engine.GameRules, settings engine.Table, incomplete []string) Review {
	aliases, words := l.aliasesAndExtras()
	words = appendWords(words, settings)
	var packs []lint.Pack
	for _, name := range slices.Sorted(maps.Keys(l.packs)) {
		pack := l.packs[name].forLint()
		pack.Incomplete = slices.Contains(incomplete, name)
		packs = append(packs, pack)
		words = append(words, pack.Words...)
	}
	warnings, mentions := lint.Check(packs, rules, aliases)
	for _, word := range words {
		mentions.Texts[word] = true
	}
	for alias, id := range aliases {
		mentions.Texts[id] = mentions.Texts[id] || mentions.Texts[alias]
	}
	review := Review{MayGive: mentions.Include, BreaksBlocks: mentions.BreaksBlocks}
	for _, w := range warnings {
		review.Warnings = append(review.Warnings, &Error{File: w.File, Line: w.Line, Message: w.Message})
	}
	return review
}

// aliasesAndExtras returns the ID for each earlier one, and the words in the definitions' free-form tables.
func (l *Loader) aliasesAndExtras() (aliases map[string]string, extras []string) {
	if l.options.Rules == nil {
		return nil, nil
	}
	aliases = map[string]string{}
	for _, section := range l.options.Rules().All() {
		defs, _ := section.(engine.Table)
		for key, def := range defs.All() {
			id, _ := key.(engine.String)
			fields, _ := def.(engine.Table)
			extras = appendWords(extras, fields.Field("extra"))
			for _, alias := range appendWords(nil, fields.Field("aliases")) {
				aliases[alias] = string(id)
			}
		}
	}
	return aliases, extras
}

// appendWords appends the texts in a value, keys included.
func appendWords(words []string, value engine.Value) []string {
	switch v := value.(type) {
	case engine.String:
		words = append(words, string(v))
	case engine.Table:
		for key, inner := range v.All() {
			words = appendWords(appendWords(words, key), inner)
		}
	}
	return words
}

func (p *PackLoader) forLint() lint.Pack {
	pack := lint.Pack{Name: p.pack.Name, Files: map[string]string{}, Members: p.members()}
	for path, source := range p.pack.Files {
		if strings.HasSuffix(strings.ToLower(path), ".lua") && !strings.HasPrefix(path, "tests/") {
			pack.Files[path] = source
		}
	}
	for name, table := range p.pack.Data {
		pack.Data = append(pack.Data, name)
		pack.Words = appendWords(pack.Words, table)
	}
	for _, name := range p.loader.dialogs {
		pack.Dialogs = append(pack.Dialogs, name, strings.TrimPrefix(name, p.pack.Name+":"))
	}
	return pack
}

// members returns the names in the tables that the pack's scripts see, as loading has left them.
func (p *PackLoader) members() map[string][]string {
	members := map[string][]string{lint.Globals: keysOf(p.globals), "ctx": allMethods.names, "ui": uiNames, "sandbox.rules": ruleSections}
	for _, path := range []string{"math", "string", "table", "sandbox", "sandbox.int"} {
		table := p.globals
		for name := range strings.SplitSeq(path, ".") {
			if table != nil {
				table, _ = table.RawGetString(name).(*lua.LTable)
			}
		}
		if table != nil {
			members[path] = keysOf(table)
		}
	}
	return members
}

func keysOf(table *lua.LTable) (names []string) {
	table.ForEach(func(key, _ lua.LValue) {
		if name, isName := key.(lua.LString); isName {
			names = append(names, string(name))
		}
	})
	return names
}
