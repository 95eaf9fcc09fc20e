package loader

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// gaps is what is known of the definitions that errors have hidden, so that their users are not blamed too.
type gaps struct {
	unbounded   bool     // a whole pack or file is missing
	brokenTexts []string // of the TOML files with a syntax error, and the scripts that failed part way
}

// explain reports whether a problem is a reference to an ID that may be among the hidden.
func (g gaps) explain(problem engine.Problem, root *diag.Node, path []string) bool {
	return strings.HasPrefix(string(problem.Code), "unknown_") && g.mayHide(referenceAt(root, path))
}

func (g gaps) mayHide(id string) bool {
	return g.unbounded || g.inBrokenFile(id)
}

// inBrokenFile reports whether a file that could not be read to its end mentions id, and so may define it.
func (g gaps) inBrokenFile(id string) bool {
	return slices.ContainsFunc(g.brokenTexts, func(text string) bool { return strings.Contains(text, id) })
}

// outline returns rules with the IDs of faulty content, and the loosest numbers in place of bad ones.
func outline(content engine.Content) *engine.GameRules {
	orMost := func(n, most int) int {
		if n < 1 || n > most {
			return most
		}
		return n
	}
	taken := map[string]bool{}
	for _, def := range content.Items {
		taken[def.ID] = true
	}
	var loose engine.Content
	for _, def := range content.Items {
		item := engine.ItemDef{ID: def.ID, Kind: cmp.Or(def.Kind, engine.KindChest)}
		for _, alias := range def.Aliases {
			if alias != "" && !taken[alias] {
				taken[alias] = true
				item.Aliases = append(item.Aliases, alias)
			}
		}
		if size, given := def.MaxStack.Get(); given || def.Kind == engine.KindUnknown {
			item.MaxStack = engine.Some(orMost(size, engine.MaxStackSize))
		}
		if item.Kind == engine.KindChest {
			item.Capacity = orMost(def.Capacity, engine.MaxSlots)
		}
		item.Passable = def.Passable && item.Kind.IsPlaceable()
		loose.Items = append(loose.Items, item)
	}
	for _, def := range content.Mobs {
		loose.Mobs = append(loose.Mobs, engine.MobDef{ID: def.ID, Stats: engine.EntityStats{MaxHP: 1}})
	}
	for _, def := range content.Effects {
		loose.Effects = append(loose.Effects, engine.EffectDef{ID: def.ID})
	}
	rules, _ := engine.NewGameRules(loose) // nil only if an ID is itself at fault
	return rules
}

// referenceAt returns the ID that a path names: the text or the stack's item at its end, or else its last key.
func referenceAt(root *diag.Node, path []string) string {
	n := descend(root, path)
	n = cmp.Or(n.Get("item"), n)
	if n.Kind == diag.String {
		return n.Text
	}
	return path[len(path)-1]
}
