package loader

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

const aliasesKey = "aliases"

// aliases returns the definition's former IDs.
func (d *definition) aliases() []string { return d.texts(aliasesKey) }

func (r *registry) noteAliases(def *definition) {
	for _, alias := range def.aliases() {
		r.byAlias[alias] = def
	}
}

// find returns the definition that has an ID, or had it before it was renamed, or else nil.
func (r *registry) find(id string) *definition {
	if def := r.byID[id]; def != nil {
		return def
	}
	if def := r.byAlias[id]; def != nil && r.byID[def.id] == def && slices.Contains(def.aliases(), id) {
		return def
	}
	return nil
}

// followAliases puts present IDs in place of former ones in every definition, so that scripts and
// players know an item by one ID.
func (b *builder) followAliases() {
	if len(b.items.byAlias) == 0 {
		return
	}
	for _, r := range b.registries() {
		for id, def := range r.byID {
			if b.rename(def.node, &schema.Type{Table: r.table}) {
				r.unpublished = append(r.unpublished, id)
			}
		}
	}
}

// rename replaces the aliases in a value, where its type says that IDs are. It reports whether there were any.
func (b *builder) rename(n *diag.Node, t *schema.Type) (changed bool) {
	switch {
	case n == nil:
	case t.Refers != "":
		changed = b.registry(t.Refers).rename(n)
	case t.Table != nil:
		for i := range t.Table.Keys {
			k := &t.Table.Keys[i]
			changed = b.rename(n.Get(k.Name), &k.Type) || changed
		}
	case t.Elem != nil:
		for _, entry := range n.Items {
			changed = b.rename(entry, t.Elem) || changed
		}
	}
	if changed {
		n.Script = nil // what Lua gave is out of date
	}
	return changed
}

// rename takes an ID, or a table of counts by ID. An alias beside its own ID is left to the engine.
func (r *registry) rename(n *diag.Node) (changed bool) {
	if def := r.find(n.Text); def != nil && def.id != n.Text {
		n.Text = def.id
		return true
	}
	for i, field := range n.Fields {
		if def := r.find(field.Key); def != nil && n.Get(def.id) == nil {
			n.Fields[i].Key = def.id
			changed = true
		}
	}
	return changed
}
