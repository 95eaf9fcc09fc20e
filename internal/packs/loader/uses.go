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
	for _, k := range r.table.Keys {
		if k.Required != required {
			continue
		}
		for _, def := range r.inOrder() {
			eachReference(def.node.Get(k.Name), &k.Type, func(t *schema.Type, id string, pos diag.Pos) {
				named := b.registry(t.Refers)
				def.authorOf(k.Name).noteUse(named, named.find(id), pos)
			})
		}
	}
}

// eachReference finds the IDs in a value, where its type says that they are.
func eachReference(n *diag.Node, t *schema.Type, visit func(t *schema.Type, id string, pos diag.Pos)) {
	switch {
	case n == nil:
	case t.Refers != "":
		if n.Kind == diag.String {
			visit(t, n.Text, n.Pos)
		}
		for _, field := range n.Fields {
			visit(t, field.Key, field.Pos)
		}
	case t.Table != nil:
		for i := range t.Table.Keys {
			k := &t.Table.Keys[i]
			if mayRefer(&k.Type) {
				eachReference(n.Get(k.Name), &k.Type, visit)
			}
		}
	case t.Elem != nil:
		for _, entry := range n.Items {
			eachReference(entry, t.Elem, visit)
		}
	}
}

func mayRefer(t *schema.Type) bool { return t.Refers != "" || t.Table != nil || t.Elem != nil }

// noteUse warns, once for each ID, when the pack uses a definition of a pack that it does not depend on.
func (p *loadedPack) noteUse(r *registry, def *definition, pos diag.Pos) {
	if def != nil && !p.seesAll && !p.uses[def.owner] && !p.warned[def] {
		p.warned[def] = true
		p.problems.Warnf(pos, "the %s %q belongs to the pack %q, which %q does not depend on; add it to depends in %s",
			r.noun, def.id, def.owner.Name, p.Name, manifestFile)
	}
}
