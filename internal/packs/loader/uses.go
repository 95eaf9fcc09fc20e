package loader

import "github.com/sandboxctl/sandboxctl/internal/text/diag"

// checkUses warns about the references that hold only because of a pack that nobody asked for.
func (b *builder) checkUses() {
	if len(b.packs) < 2 {
		return
	}
	for _, reference := range []struct {
		from, to  *registry
		key, name string // the field that refers; in a list of tables, the key of each that does
	}{
		{b.items, b.effects, "effects", "effect"},
		{b.items, b.items, "drops", "item"},
		{b.mobs, b.items, "drops", "item"},
		{b.recipes, b.items, "output", ""},
		{b.recipes, b.items, "inputs", ""},
		{b.recipes, b.items, "station", ""},
	} {
		for _, id := range reference.from.ids() {
			def := reference.from.byID[id]
			visitIDs(def.node.Get(reference.key), reference.name, func(id string, pos diag.Pos) {
				def.authorOf(reference.key).noteUse(reference.to, reference.to.byID[id], pos)
			})
		}
	}
}

// visitIDs finds the IDs in a value: its text, its keys, or what each of its tables has under name.
func visitIDs(n *diag.Node, name string, visit func(id string, pos diag.Pos)) {
	switch {
	case n == nil:
	case n.Kind == diag.String:
		visit(n.Text, n.Pos)
	case name != "":
		for _, entry := range n.Items {
			visitIDs(entry.Get(name), "", visit)
		}
	default:
		for _, field := range n.Fields {
			visit(field.Key, field.Pos)
		}
	}
}

// noteUse warns, once for each ID, when the pack uses a definition of a pack that it does not depend on.
func (p *loadedPack) noteUse(r *registry, def *definition, pos diag.Pos) {
	if def != nil && !p.uses[def.owner] && !p.warned[def] {
		p.warned[def] = true
		p.problems.Warnf(pos, "the %s %q belongs to the pack %q, which %q does not depend on; add it to depends in %s",
			r.noun, def.id, def.owner.Name, p.Name, manifestFile)
	}
}
