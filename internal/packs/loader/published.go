package loader

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// publishedRules returns what scripts see as sandbox.rules: the definitions so far.
func (b *builder) publishedRules() (rules engine.Table) {
	for _, r := range b.registries() {
		for id := range r.unpublished {
			r.published = r.published.With(id, r.publish(r.byID[id]))
		}
		clear(r.unpublished)
		rules = rules.With(r.folder(), r.published)
	}
	return rules
}

// publish returns a definition's data with its ID and the defaults filled in. Its faults are reported
// when it is read for the engine.
func (r *registry) publish(def *definition) engine.Value {
	if def == nil {
		return nil
	}
	table := engine.Table{}.With("name", engine.String(def.id)).With("extra", engine.Table{}.AsObject())
	f := newFields(def.node, "", new(diag.Problems))
	for _, field := range def.node.Fields {
		if field.Value.Kind != diag.Function {
			table = table.With(field.Key, f.asValue(field.Value, field.Key))
		}
	}
	orDefault := func(key string, n engine.Number) {
		if table.Field(key) == nil {
			table = table.With(key, n)
		}
	}
	switch r.noun {
	case "item":
		name := strings.ToLower(f.text("kind").Or(""))
		kind, _ := engine.ParseItemKind(name)
		table = table.With("kind", engine.String(name))
		orDefault("max_stack", engine.Number(kind.DefaultMaxStack()))
	case "recipe":
		orDefault("count", 1)
	case "mob":
		orDefault("regeneration", 0)
	}
	return table.With("id", engine.String(def.id))
}
