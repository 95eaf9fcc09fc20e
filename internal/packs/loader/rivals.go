package loader

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// This file warns when a pack undoes the work of one that it does not depend on. Which of two such packs
// wins is an accident of their names, and neither author has seen the other's work.

// A change is one field of an override.
type change struct {
	by *loadedPack
	diag.Field
}

// warnOfUndoing warns at pos, unless the pack depends on the other, whose work is at theirs.
func (p *loadedPack) warnOfUndoing(other *loadedPack, pos, theirs diag.Pos, what string) {
	if other != nil && !p.uses[other] {
		p.problems.Warnf(pos, "the pack %q undoes %s by the pack %q at %v; if that is meant, add %q to optional_depends in %s",
			p.Name, what, other.Name, theirs, other.Name, manifestFile)
	}
}

// warnOfRivalKey looks at one field of an override, before it is applied.
func (r *registry) warnOfRivalKey(d *definition, from *loadedPack, field diag.Field) {
	k := r.table.Key(field.Key)
	warn := func(other *loadedPack, theirs diag.Pos, key string) {
		if from.seesAll && other.uses[from] { // it cannot depend on a pack that depends on it
			return
		}
		from.warnOfUndoing(other, field.Pos, theirs, fmt.Sprintf("the %s given to the %s %q", key, r.noun, d.id))
	}
	if k.Adds {
		return
	}
	if k.Merged {
		for _, earlier := range d.changes {
			if earlier.Key != field.Key {
				continue
			}
			for _, c := range clashes(field.Key, earlier.Value, field.Value) {
				warn(earlier.by, c.old.Pos, c.path)
			}
		}
		return
	}
	for _, name := range append([]string{field.Key}, k.Replaces...) {
		old := d.node.Get(name)
		if old == nil || name == field.Key && isSame(old, field.Value) {
			continue
		}
		// Changing the owner's plain key is what overrides are for, and noteUse covers a missing dependency.
		if author := d.authorOf(name); author != d.owner || old.Kind == diag.Function {
			warn(author, old.Pos, name)
		}
	}
}

// warnOfLostChanges warns once for each pack whose overrides go with a definition that is removed.
func (r *registry) warnOfLostChanges(d *definition, from *loadedPack, pos diag.Pos) {
	warned := map[*loadedPack]bool{d.owner: true}
	for _, earlier := range d.changes {
		if !warned[earlier.by] {
			warned[earlier.by] = true
			from.warnOfUndoing(earlier.by, pos, earlier.Pos, fmt.Sprintf("the changes made to the %s %q", r.noun, d.id))
		}
	}
}

// warnOfRivalSettings compares each setting with the last pack before p that has it.
func (b *builder) warnOfRivalSettings(p *loadedPack) {
	own := p.root.Get("settings")
	if own == nil {
		return
	}
	for _, field := range own.Fields {
		for _, other := range slices.Backward(b.packs[:slices.Index(b.packs, p)]) {
			if other.settings.Field(field.Key) == nil {
				continue
			}
			if old := other.root.Get("settings").Get(field.Key); !isSame(old, field.Value) {
				p.warnOfUndoing(other, field.Pos, old.Pos, fmt.Sprintf("the value given to the setting %q", field.Key))
			}
			break
		}
	}
}

// warnOfRivalData compares the packs that override one data file of a third.
func (b *builder) warnOfRivalData() {
	for i, p := range b.packs {
		for _, name := range slices.Sorted(maps.Keys(p.dataTrees)) {
			for _, other := range b.packs[:i] {
				isCommon := func(third *loadedPack) bool {
					return third.dataTrees[name] != nil && p.uses[third] && other.uses[third]
				}
				if other.dataTrees[name] == nil || !slices.ContainsFunc(b.packs, isCommon) {
					continue
				}
				for _, c := range clashes(name, other.dataTrees[name], p.dataTrees[name]) {
					p.warnOfUndoing(other, c.new.Pos, c.old.Pos, "the value given to the data "+c.path)
				}
			}
		}
	}
}

// warnOfReplacement is for a pack's new console, which also ends other packs' keys, but for those of the map.
func (c *Console) warnOfReplacement(p *loadedPack, pos diag.Pos) {
	p.warnOfUndoing(c.pack, pos, c.Pos, "the console made")
	warned := map[*loadedPack]bool{c.pack: true}
	for _, binding := range c.Keys {
		if !warned[binding.pack] && !binding.Map {
			warned[binding.pack] = true
			p.warnOfUndoing(binding.pack, pos, binding.pos, "the keys bound")
		}
	}
}

// A clash is a place where two tables that are merged have different values.
type clash struct {
	path     string
	old, new *diag.Node
}

func clashes(path string, old, changes *diag.Node) (found []clash) {
	if old.Kind != diag.Table || changes.Kind != diag.Table {
		if isSame(old, changes) || isEmpty(old) && changes.Kind == diag.Table || isEmpty(changes) && old.Kind == diag.Table {
			return nil
		}
		return []clash{{path, old, changes}}
	}
	olds := make(map[string]*diag.Node, len(old.Fields))
	for _, field := range old.Fields {
		olds[field.Key] = field.Value
	}
	for _, field := range changes.Fields {
		if inner := olds[field.Key]; inner != nil {
			found = append(found, clashes(path+"."+field.Key, inner, field.Value)...)
		}
	}
	return found
}

// isSame reports whether two values are equal. No two functions are.
func isSame(a, b *diag.Node) bool {
	return a.Kind != diag.Function && b.Kind != diag.Function && isSameValue(plainValue(a), plainValue(b))
}

func isSameValue(a, b engine.Value) bool {
	first, isTable := a.(engine.Table)
	second, bothTables := b.(engine.Table)
	if !isTable || !bothTables {
		return a == b
	}
	for key, value := range first.All() {
		if !isSameValue(value, second.Get(key)) {
			return false
		}
	}
	return first.Size() == second.Size()
}

// isEmpty reports whether a value is Lua's {}, which may be meant as a table.
func isEmpty(n *diag.Node) bool { return n.Kind == diag.List && len(n.Items) == 0 }
