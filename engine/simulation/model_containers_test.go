package simulation_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A box is a copy of a container's slots, until putBack.
type box struct {
	engine.Container
	slots    slots
	sections []engine.SectionDef // of each slot of a chest that has them
	first    int                 // among the slots of the whole chest
}

// pileRoom is how many empty slots a pile is given, which is more than these games give at once.
const pileRoom = 12

// matches reports whether an item is the one named, or has the tag. "" stands for any.
func matches(selector, item string) bool {
	tag, isTag := strings.CutPrefix(selector, "#")
	return selector == "" || selector == item || (isTag && slices.Contains(items[item].Tags, tag))
}

func checkSelector(selector string) error {
	for item := range items {
		if matches(selector, item) {
			return nil
		}
	}
	return refusal(engine.UnknownItem)
}

func (w *world) box(c engine.Container) (box, error) {
	at, isPile := c.Pile.Get()
	_, isChest := w.chests[c.ID]
	p := w.anyone(c.ID)
	switch {
	case isPile && !w.contains(at):
		return box{}, refusal(engine.OutOfBounds)
	case isPile:
		c.Pile = engine.Some(corner(cellOf(at)))
		return box{Container: c, slots: append(w.ground[cellOf(at)].copy(), make(slots, pileRoom)...)}, nil
	case isChest:
		return w.chestBox(c)
	case p == nil || !p.IsPlayer:
		return box{}, refusal(engine.UnknownEntity)
	case c.Section == "cursor":
		return box{Container: c, slots: slots{p.Cursor.copy()}}, nil
	case c.Section == "":
		c.Section = "inventory"
	}
	row, found := p.Containers[c.Section]
	if !found {
		return box{}, refusal(engine.UnknownContainer)
	}
	return box{Container: c, slots: row.copy()}, nil
}

func (w *world) chestBox(c engine.Container) (box, error) {
	placed := w.chests[c.ID]
	b := box{Container: c, slots: placed.Slots.copy()}
	for _, section := range items[w.blocks[placed.Cell]].Sections {
		own := slices.Repeat([]engine.SectionDef{section}, section.Size)
		if section.Name == c.Section {
			first := len(b.sections)
			return box{c, b.slots[first : first+section.Size], own, first}, nil
		}
		b.sections = append(b.sections, own...)
	}
	if c.Section != "" {
		return box{}, refusal(engine.UnknownContainer)
	}
	return b, nil
}

func (w *world) boxWithSlot(c engine.Container, index int) (box, error) {
	b, err := w.box(c)
	if err == nil && (index < 0 || index >= len(b.slots)) {
		err = refusal(engine.BadSlot)
	}
	return b, err
}

func (s script) putBack(b box) {
	at, isPile := b.Pile.Get()
	placed, isChest := s.chests[b.ID]
	switch p := s.anyone(b.ID); {
	case isPile:
		s.ground[cellOf(at)] = slices.DeleteFunc(b.slots, stack.empty)
		if len(s.ground[cellOf(at)]) == 0 {
			delete(s.ground, cellOf(at))
		}
	case isChest:
		own := placed.Slots[b.first:][:len(b.slots)]
		if !reflect.DeepEqual(own, b.slots) && s.tending != b.ID {
			s.setOff(items[s.blocks[placed.Cell]].OnChange, pending{chest: b.ID, call: call{hook: "on_change", detail: b.ID}})
		}
		copy(own, b.slots)
	case b.Section == "cursor":
		p.Cursor = b.slots[0]
	default:
		p.Containers[b.Section] = b.slots
		p.setHP(p.HP)
	}
}

// takesKind is false for gear slots and an item of another kind.
func (b box) takesKind(item string) bool {
	kind, isGear := gearKinds[b.Section]
	return !isGear || items[item].Kind == kind
}

func (b box) admits(index int, item string) bool {
	if b.sections == nil {
		return b.takesKind(item)
	}
	return matches(b.sections[index].Accepts, item) && (b.Section != "" || !b.sections[index].TakeOnly)
}

// tooDeep reports whether a stack would nest chests past the limit in this box.
func (w *world) tooDeep(b box, s stack) bool {
	_, isChest := w.chests[b.ID]
	return isChest && 1+s.depth() > 8
}

// addOne puts one item like s on the first stack that has room for it, or else in the first empty slot.
func (w *world) addOne(b box, s stack) bool {
	s.Count = 1
	if w.tooDeep(b, s) {
		return false
	}
	for i := range b.slots {
		if b.admits(i, s.Item) && b.slots[i].topUp(s).empty() {
			return true
		}
	}
	for i := range b.slots {
		if b.admits(i, s.Item) && b.slots[i].empty() {
			b.slots[i] = s.copy()
			return true
		}
	}
	return false
}

func (s script) slot(c engine.Container, index int) (stack, error) {
	b, err := s.boxWithSlot(c, index)
	if err != nil {
		return stack{}, err
	}
	return b.slots[index], nil
}

// stackFrom returns the first rejection that applies to a spec.
func (s script) stackFrom(spec engine.StackSpec) (stack, error) {
	var check turn
	made := check.stack(spec)
	if check.rejected() {
		return made, refusal(check.codes[0])
	}
	return made, nil
}

func (s script) SetSlot(c engine.Container, index int, spec engine.StackSpec) error {
	_, err := s.boxWithSlot(c, index)
	if err != nil {
		return err
	}
	made, err := s.stackFrom(spec)
	if err != nil {
		return err
	}
	return s.replaceSlot(c, index, made)
}

func (s script) copySlot(from engine.Container, fromIndex int, to engine.Container, toIndex int) error {
	read, err := s.slot(from, fromIndex)
	if err != nil {
		return err
	}
	return s.replaceSlot(to, toIndex, read)
}

func (s script) replaceSlot(c engine.Container, index int, with stack) error {
	b, err := s.boxWithSlot(c, index)
	switch {
	case err != nil:
		return err
	case !with.empty() && !b.takesKind(with.Item):
		return refusal(engine.WrongKind)
	case s.tooDeep(b, with):
		return refusal(engine.NoRoom)
	}
	b.slots[index] = with
	s.putBack(b)
	return nil
}

func (s script) GiveTo(c engine.Container, spec engine.StackSpec) (left int, err error) {
	b, err := s.box(c)
	if err != nil {
		return 0, err
	}
	left, spec.Count = spec.Count.Or(1), engine.Some(1)
	one, err := s.stackFrom(spec)
	if err != nil {
		return 0, err
	}
	for left > 0 && s.addOne(b, one) {
		left--
	}
	s.putBack(b)
	return left, nil
}

func (s script) CountIn(c engine.Container, selector string) (count int, err error) {
	b, err := s.box(c)
	if err != nil {
		return 0, err
	}
	for _, held := range b.slots {
		if matches(selector, held.Item) && !held.Slots.inUse() {
			count += held.Count
		}
	}
	return count, checkSelector(selector)
}

func (s script) TakeFrom(c engine.Container, selector string, count int) (bool, error) {
	there, err := s.CountIn(c, selector)
	switch {
	case err != nil:
		return false, err
	case count < 0:
		return false, refusal(engine.BadRequest)
	case there < count:
		return false, nil
	}
	b, _ := s.box(c)
	for i, held := range b.slots {
		if matches(selector, held.Item) && !held.Slots.inUse() {
			b.slots[i], count = held.less(min(count, held.Count)), count-min(count, held.Count)
		}
	}
	s.putBack(b)
	return true, nil
}

func (s script) Transfer(from, to engine.Container, options engine.TransferOptions) (moved int, err error) {
	source, errFrom := s.box(from)
	target, errTo := s.box(to)
	err = cmp.Or(errFrom, errTo, checkSelector(options.Item))
	if err != nil {
		return 0, err
	}
	_, isChest := s.chests[from.ID]
	sameChest := isChest && from.ID == to.ID
	overlap := source.Container == target.Container || (sameChest && (from.Section == "" || to.Section == ""))
	if options.Count.Or(0) < 0 || (overlap && len(source.slots) > 0) {
		return 0, refusal(engine.BadRequest)
	}
	for _, id := range []string{from.ID, to.ID} {
		_, isChest := s.chests[id]
		if isChest && options.By != "" && s.vetoed(s.permitOpen(id, engine.Agent{By: options.By, Cause: s.pack})) != nil {
			return 0, nil
		}
	}

	_, toPile := to.Pile.Get()
	if toPile {
		target.slots = append(target.slots, make(slots, len(source.slots))...)
	}
	onlyOutput := from.Section == "" && slices.ContainsFunc(source.sections, func(s engine.SectionDef) bool { return s.TakeOnly })
	for i := range source.slots {
		held := &source.slots[i]
		wanted := matches(options.Item, held.Item) && (!onlyOutput || source.sections[i].TakeOnly)
		for wanted && !held.empty() && moved < options.Count.Or(moved+1) && s.addOne(target, *held) {
			*held = held.less(1)
			moved++
		}
	}
	s.putBack(source)
	if sameChest {
		s.tending = to.ID // it is one change
	}
	s.putBack(target)
	return moved, nil
}
