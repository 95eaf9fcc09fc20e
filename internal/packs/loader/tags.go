package loader

import (
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

const tagsKey = "tags"

func tagListKey[D any](field func(*D) *[]string) row[D] {
	r := key(tagsKey, `Groups that it belongs to, such as "wood". An override adds to them.`, listOf(aText), field).shown()
	r.Adds = true
	return r
}

// itemOrTag lets a reference to an item be a tag.
func itemOrTag[T any](t valueType[T]) valueType[T] {
	t.OrTag = true
	return t
}

// joined returns a list with the texts of a second that it lacks.
func joined(first, second *diag.Node) *diag.Node {
	list := &diag.Node{Kind: diag.List, Pos: second.Pos, Items: slices.Clone(first.Items)}
	had := map[string]bool{}
	for _, item := range first.Items {
		had[item.Text] = true
	}
	for _, item := range second.Items {
		if !had[item.Text] || item.Kind != diag.String {
			list.Items = append(list.Items, item)
		}
	}
	return list
}

// tagged returns the IDs that have each tag, in order.
func tagged(registries ...*registry) map[string][]string {
	byTag := map[string][]string{}
	for _, r := range registries {
		for id, def := range r.byID {
			for _, tag := range def.texts(tagsKey) {
				byTag[tag] = append(byTag[tag], id)
			}
		}
	}
	for tag, ids := range byTag {
		slices.Sort(ids)
		byTag[tag] = slices.Compact(ids)
	}
	return byTag
}

// publishTags brings sandbox.rules.tags up to date. A list that has not changed stays the same table.
func (b *builder) publishTags() {
	var tags engine.Table
	for tag, ids := range tagged(b.items, b.mobs) {
		list := listOf(aText).show(ids)
		if old := b.tags.Field(tag); isSameValue(old, list) {
			list = old
		}
		tags = tags.With(tag, list)
	}
	b.tags = tags
}

// warnOfEmptyTags is no error, since the pack that brings such items may not be loaded.
func (b *builder) warnOfEmptyTags() {
	known := tagged(b.items)
	for _, r := range []*registry{b.items, b.recipes} {
		whole := &schema.Type{Table: r.table}
		for _, def := range r.inOrder() {
			eachReference(def.node, whole, func(t *schema.Type, name string, pos diag.Pos) {
				tag, isTag := strings.CutPrefix(name, engine.TagPrefix)
				if !isTag || !t.OrTag || known[tag] != nil || b.items.find(name) != nil || b.set.gaps.mayHide(tag) {
					return
				}
				hint := ""
				if len(b.problems) < suggest.MaxHints {
					hint = suggest.Hint(tag, slices.Values(slices.Sorted(maps.Keys(known))))
				}
				b.problems.Warnf(pos, "%s: no item has the tag %q%s", def.id, tag, hint)
			})
		}
	}
}
