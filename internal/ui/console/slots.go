package console

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// stackBarWidth is in characters.
const stackBarWidth = 5

var ownContainers = []string{"inventory", "equipment", "weapon", "armor"}

// Icon implements screen.World.
func (t *turn) Icon(id string, count int) (*screen.Node, error) {
	rules := t.Table.World().Rules()
	item, known := rules.Item(id)
	if !known {
		_, err := rules.Stack(engine.StackSpec{Item: id})
		return nil, err
	}
	text := glyphOf(item)
	if count > 1 {
		text = append(text, screen.Span{Text: fmt.Sprintf("×%d", count)})
	}
	return &screen.Node{Kind: screen.Icon, Text: text, Stack: &screen.Stack{Item: item.ID(), Count: count}}, nil
}

func glyphOf(item engine.Item) screen.Text {
	look := render.FilledLook(item.ID(), item.Look(), false)
	return screen.Styled(look.Glyph, screen.Style{Color: look.Color})
}

// Slots implements screen.World. A container that has gone, or that the player cannot see into, is no mistake of the pack's.
func (t *turn) Slots(container engine.Value) (*screen.Node, error) {
	world := t.Table.World()
	id, section, err := containerName(world, container)
	if err != nil {
		return nil, err
	}
	if chest, isChest := world.Chest(id); isChest {
		return t.chestSlots(chest, section)
	}
	player, in := world.Player(id)
	if !in || id != t.Player {
		return outOfSight(), nil
	}
	section = cmp.Or(section, "inventory")
	i := slices.Index(ownContainers, section)
	if i < 0 {
		return nil, fmt.Errorf("a player has no %.64q%s", section, suggest.Choices(section, ownContainers))
	}
	held := []engine.Chest{player.Inventory(), player.Equipment(), player.Weapon(), player.Armor()}[i]
	return t.slotRun(section, held, 0, held.Capacity()), nil
}

func containerName(world engine.WorldState, container engine.Value) (id, section string, err error) {
	pair, _ := container.(engine.Table)
	first, second := pair.Get(engine.Number(1)), pair.Get(engine.Number(2))
	if x, isNumber := first.(engine.Number); isNumber {
		y, _ := second.(engine.Number)
		chest, _ := world.ChestAt(engine.Position{X: float64(x), Y: float64(y)}.Cell())
		return chest.ID, "", nil
	}
	name, named := cmp.Or(first, container).(engine.String)
	part, hasPart := second.(engine.String)
	if !named || (second != nil && !hasPart) {
		return "", "", errors.New(`a container is an ID, an ID with a section as in { oven, "fuel" }, or a chest's position`)
	}
	return string(name), string(part), nil
}

func outOfSight() *screen.Node {
	return &screen.Node{Kind: screen.Words, Text: screen.Styled("Out of reach.", screen.Style{Dim: true})}
}

// chestSlots names each section, unless one was asked for.
func (t *turn) chestSlots(chest engine.PlacedChest, wanted string) (*screen.Node, error) {
	sections := chest.Item.Sections()
	var names []string
	for _, section := range sections {
		names = append(names, section.Name)
	}
	if wanted != "" && !slices.Contains(names, wanted) {
		return nil, fmt.Errorf("%s has no section %.64q%s", chest.Item.ID(), wanted, suggest.Choices(wanted, names))
	}
	if t.Censor != nil && t.censorOf(t.Table.World())(chest.Describe()).Field("slots") == nil {
		return outOfSight(), nil
	}
	if len(sections) == 0 {
		return t.slotRun(chest.ID, chest.Contents, 0, chest.Contents.Capacity()), nil
	}
	all := &screen.Node{Kind: screen.Rows}
	first := 0
	for _, section := range sections {
		run := t.slotRun(chest.ID, chest.Contents, first, section.Size)
		if section.Name == wanted {
			return run, nil
		}
		all.Children = append(all.Children, &screen.Node{Kind: screen.Words, Text: screen.Styled(section.Name, screen.Style{Dim: true})}, run)
		first += section.Size
	}
	return all, nil
}

// slotRun draws some slots of a container. In characters each is a line, so only the first empty one is shown.
func (t *turn) slotRun(container string, held engine.Chest, first, count int) *screen.Node {
	run := &screen.Node{Kind: screen.Slots}
	hasEmpty := false
	for index := first; index < first+count; index++ {
		stack, _ := held.Slot(index)
		if stack.IsEmpty() && hasEmpty && !t.input.Map {
			continue
		}
		hasEmpty = hasEmpty || stack.IsEmpty()
		n := stackNode(stack)
		n.Control = &screen.Control{Send: slotRequest(container, index)}
		run.Children = append(run.Children, n)
	}
	return run
}

// slotRequest takes a slot's stack, or puts the hand's there.
func slotRequest(container string, index int) string {
	request := engine.Table{}.With("type", engine.String("store")).With("merge", engine.Bool(true))
	request = request.With("container", engine.String(container)).With("index", engine.Number(index))
	return string(engine.AppendJSON(nil, request))
}

// hand goes below a dialog's slots, since all that is moved passes through it.
func (t *turn) hand() *screen.Node {
	player, _ := t.Table.World().Player(t.Player)
	label := &screen.Node{Kind: screen.Words, Text: screen.Styled("In hand", screen.Style{Dim: true})}
	return &screen.Node{Kind: screen.Columns, Children: []*screen.Node{label, stackNode(player.Cursor())}}
}

func stackNode(stack engine.ItemStack) *screen.Node {
	n := &screen.Node{Kind: screen.Slot}
	if stack.IsEmpty() {
		n.Text = screen.Styled("empty", screen.Style{Dim: true})
		return n
	}
	n.Stack = &screen.Stack{Item: stack.Item().ID(), Count: stack.Count(), Label: stack.Label()}
	name := strings.ReplaceAll(cmp.Or(stack.Label(), stack.Item().Name()), "\n", " ")
	if stack.Count() > 1 {
		name = fmt.Sprintf("%d %s", stack.Count(), name)
	}
	n.Text = slices.Concat(glyphOf(stack.Item()), screen.Plain(" "+name))
	if bar, has := stack.Bar(); has {
		n.Stack.Bar = &bar
		filled := int(math.Ceil(bar * stackBarWidth))
		n.Text = append(n.Text, screen.Span{Text: " " + strings.Repeat("█", filled) + strings.Repeat("░", stackBarWidth-filled)})
	}
	return n
}
