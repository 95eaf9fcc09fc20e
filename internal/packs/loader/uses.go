package loader

import (
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// checkUses warns about the references that hold only because of a pack that nobody asked for.
func (b *builder) checkUses() {
	if len(b.packs) < 2 {
		return
	}
	for _, r := range b.registries() {
		b.checkUsesIn(r, true)
		b.checkUsesIn(r, false)
	}
}

// checkUsesIn looks at the required keys, or at the others. The warning about an ID stands at its first use.
func (b *builder) checkUsesIn(r *registry, required bool) {
	ids := r.ids()
	for _, k := range r.table.Keys {
		if k.Required != required {
			continue
		}
		for _, id := range ids {
			def := r.byID[id]
			b.noteUses(def.authorOf(k.Name), def.node.Get(k.Name), &k.Type)
		}
	}
}

// noteUses finds the IDs in a value that a pack wrote, where its type says that they are.
func (b *builder) noteUses(p *loadedPack, n *diag.Node, t *schema.Type) {
	switch {
	case n == nil:
	case t.Refers != "":
		r := b.registry(t.Refers)
		if n.Kind == diag.String {
			p.noteUse(r, r.find(n.Text), n.Pos)
		}
		for _, field := range n.Fields {
			p.noteUse(r, r.find(field.Key), field.Pos)
		}
	case t.Table != nil:
		for _, k := range t.Table.Keys {
			b.noteUses(p, n.Get(k.Name), &k.Type)
		}
	case t.Elem != nil:
		for _, entry := range n.Items {
			b.noteUses(p, entry, t.Elem)
		}
	}
}

// noteUse warns, once for each ID, when the pack uses a definition of a pack that it does not depend on.
func (p *loadedPack) noteUse(r *registry, def *definition, pos diag.Pos) {
	if def != nil && !p.seesAll && !p.uses[def.owner] && !p.warned[def] {
		p.warned[def] = true
		p.problems.Warnf(pos, "the %s %q belongs to the pack %q, which %q does not depend on; add it to depends in %s",
			r.noun, def.id, def.owner.Name, p.Name, manifestFile)
	}
}
