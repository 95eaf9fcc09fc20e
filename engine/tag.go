package engine

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// TagPrefix makes a tag's name stand for any item that has the tag, as in "#wood". An item with that very ID wins.
const TagPrefix = "#"

// A tag is the items and mobs that have it. One that a recipe or a section names exists even if nothing has it.
type tag struct {
	name  string
	items map[Item]bool
	ids   []string // of items and mobs
}

// A selector stands for one item or for those with a tag. The zero selector stands for any.
type selector struct {
	item Item
	tag  *tag
}

func (s selector) matches(item Item) bool {
	if s.tag != nil {
		return s.tag.items[item]
	}
	return s.item == item || s.item == Item{}
}

func (s selector) String() string {
	if s.tag != nil {
		return TagPrefix + s.tag.name
	}
	return s.item.ID()
}

// Tags returns the sorted IDs of the items and mobs that have each tag. A tag that a recipe or a
// chest's section names, and nothing has, has none.
func (r *GameRules) Tags() map[string][]string {
	tags := make(map[string][]string, len(r.tags))
	for name, t := range r.tags {
		tags[name] = slices.Compact(slices.Sorted(slices.Values(t.ids)))
	}
	return tags
}

// Select returns every ID, earlier ones included, of the items that an ID or a tag stands for, in order.
// The error suggests another name.
func (r *GameRules) Select(name string) ([]string, error) {
	s, err := r.selector(name)
	if err != nil {
		return nil, err
	}
	ids := itemIDs(r.Items(s.matches))
	for alias, item := range r.items.aliases {
		if s.matches(item) {
			ids = append(ids, alias)
		}
	}
	slices.Sort(ids)
	return ids, nil
}

func (r *GameRules) tagNamed(name string) *tag {
	if r.tags[name] == nil {
		r.tags[name] = &tag{name: name, items: map[Item]bool{}}
	}
	return r.tags[name]
}

// enterTags checks the tags of an item or a mob, and returns them in order.
func (r *GameRules) enterTags(names []string, id string, item Item, report reporter) []string {
	for i, name := range names {
		if checkLabel("", name) != nil || strings.HasPrefix(name, TagPrefix) || strings.ContainsFunc(name, unicode.IsControl) {
			report.at("tags").index(i).errorf(`the tag %q must be a plain name, such as "wood"; the "#" is only for where it stands for items`, name)
			continue
		}
		t := r.tagNamed(name)
		t.ids = append(t.ids, id)
		if item != (Item{}) {
			t.items[item] = true
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// declareSelector resolves an item or a tag that a definition names.
func (r *GameRules) declareSelector(text string) (selector, error) {
	name, isTag := strings.CutPrefix(text, TagPrefix)
	if _, isItem := r.items.byID[text]; isTag && !isItem && name != "" {
		return selector{tag: r.tagNamed(name)}, nil
	}
	item, err := r.items.find(text)
	return selector{item: item}, err
}

// selector resolves an item or a tag that a hook names.
func (r *GameRules) selector(text string) (selector, error) {
	name, isTag := strings.CutPrefix(text, TagPrefix)
	_, isItem := r.items.byID[text]
	if _, isAlias := r.items.aliases[text]; !isItem && !isAlias && r.tags[text] != nil {
		return selector{}, reject(UnknownItem, "unknown item %q (did you mean the tag %q?)", text, TagPrefix+text)
	}
	if isItem || !isTag || len(r.tags) == 0 {
		item, err := r.items.find(text)
		return selector{item: item}, err
	}
	if t := r.tags[name]; t != nil {
		return selector{tag: t}, nil
	}
	known := slices.Sorted(maps.Keys(r.tags))
	for i := range known {
		known[i] = TagPrefix + known[i]
	}
	return selector{}, reject(UnknownItem, "unknown tag %q%s", text, suggest.Hint(text, slices.Values(known)))
}
