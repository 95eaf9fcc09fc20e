package engine

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A SectionDef is a named run of a chest's slots. Whatever adds to the whole chest passes over the slots
// that do not accept the item, or are TakeOnly.
type SectionDef struct {
	Name     string
	Size     int
	Accepts  string // an item or a tag; "" for anything
	TakeOnly bool
}

type section struct {
	name       string
	first, end int
	accepts    selector
	takeOnly   bool
}

func sectionsCapacity(defs []SectionDef, report reporter) (capacity int) {
	for i, def := range defs {
		if report.index(i).inRange("size", def.Size, 1, MaxSlots) {
			capacity += def.Size
		}
	}
	if capacity > MaxSlots {
		report.errorf("the sections have %d slots together, which is more than the limit of %d", capacity, MaxSlots)
	}
	return min(max(capacity, 1), MaxSlots)
}

func (r *GameRules) buildSections(defs []SectionDef, report reporter) (sections []section) {
	end := 0
	seen := map[string]bool{}
	for i, def := range defs {
		report := report.index(i)
		if report.ok(checkLabel("a section's name", def.Name), "name") && seen[def.Name] {
			report.at("name").errorf("two sections are called %q", def.Name)
		}
		seen[def.Name] = true
		s := section{name: def.Name, first: end, end: end + def.Size, takeOnly: def.TakeOnly}
		if def.Accepts != "" {
			var err error
			s.accepts, err = r.declareSelector(def.Accepts)
			report.ok(err, "accepts")
		}
		end = s.end
		sections = append(sections, s)
	}
	return sections
}

func (c *PlacedChest) section(name string) (section, error) {
	sections := c.Item.def.sections
	if i := slices.IndexFunc(sections, func(s section) bool { return s.name == name }); i >= 0 {
		return sections[i], nil
	}
	if len(sections) == 0 {
		return section{}, reject(UnknownContainer, "%s has no sections, so name it by its ID alone", c.ID)
	}
	names := make([]string, len(sections))
	for i, s := range sections {
		names[i] = s.name
	}
	return section{}, reject(UnknownContainer, "%s has no section %q%s", c.ID, name, suggest.Choices(name, names))
}

// sectionAt returns the section of a slot. A slot that has none is bound by nothing.
func sectionAt(sections []section, index int) section {
	i, _ := slices.BinarySearchFunc(sections, index, func(s section, index int) int { return s.end - 1 - index })
	if i == len(sections) {
		return section{}
	}
	return sections[i]
}
