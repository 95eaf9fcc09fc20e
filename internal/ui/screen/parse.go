package screen

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/colors"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// The limits of a screen.
const (
	MaxSide  = 1000 // characters
	maxParts = 10_000
	maxDepth = 24
	maxBytes = 4 << 20 // of text
)

var (
	styleKeys  = []string{"text", "color", "background", "bold", "dim", "reverse", "key", "line"}
	commonKeys = []string{"title", "frame", "width", "height", "grow"}
	kindNames  = []string{"rows", "columns", "text", "grid", "world", "bar", "log", "button", "field", "slots", "icon", "table"}
	keysByKind = map[string][]string{
		"text": append([]string{"align"}, styleKeys...), "grid": {"legend", "focus"}, "world": {"mark"}, "bar": {"max", "label", "color"},
		"button": {"send", "close", "disabled", "icon"}, "field": {"send", "close", "label", "value"}, "icon": {"count"}, "table": {"header"},
	}
)

// A World draws the nodes that stand for its parts, and knows what may be sent to it. Its errors are the screen's mistakes.
type World interface {
	// Map returns the grid for the map around a cell, with another marked if it is not nil.
	Map(centre [2]int, mark *[2]int) *Node
	// Slots returns the node for a container, which is written as for ctx.slot.
	Slots(container engine.Value) (*Node, error)
	// Icon returns the node for some of an item.
	Icon(item string, count int) (*Node, error)
	// Check returns why a control's request could never be sent. The player will give the field, if there is one.
	Check(request engine.Table, field string) error
}

// Parse reads what a pack's function returned. The error names the path from root to the first mistake.
func Parse(value engine.Value, root string, world World) (*Node, error) {
	p := &parser{world: world}
	node := p.node(value, root, 1)
	return node, p.err
}

// ParseText reads what a console said.
func ParseText(value engine.Value) (Text, error) {
	p := &parser{}
	text := p.text(value, Span{}, "ui.say's text", 1)
	return text, p.err
}

// A parser keeps the first mistake, and goes on with zero values.
type parser struct {
	world        World
	parts, bytes int
	err          error
}

func (p *parser) fail(path, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s %s", path, fmt.Sprintf(format, args...))
	}
}

// enter counts a node or a span, and reports whether to go on.
func (p *parser) enter(path string, depth int) bool {
	p.parts++
	if p.parts > maxParts || depth > maxDepth {
		p.fail(path, "passes the limit of %d nodes and spans, nested %d deep", maxParts, maxDepth)
	}
	return p.err == nil
}

func (p *parser) node(value engine.Value, path string, depth int) *Node {
	t, isTable := value.(engine.Table)
	if !p.enter(path, depth) || !isTable || t.IsList() {
		return &Node{Kind: Words, Text: p.text(value, Span{}, path, depth)}
	}
	i := slices.IndexFunc(kindNames, func(name string) bool { return t.Field(name) != nil })
	if i < 0 {
		p.checkKeys(t, path, kindNames, commonKeys)
		p.fail(path, "has none of the keys %s", strings.Join(kindNames, ", "))
		return &Node{}
	}
	kind := kindNames[i]
	p.checkKeys(t, path, []string{kind}, keysByKind[kind], commonKeys)
	n := p.body(kind, t, path, depth)
	if title := t.Field("title"); title != nil {
		n.Title = new(strings.ReplaceAll(p.string(title, path+".title"), "\n", " "))
	}
	n.Frame = p.color(t, "frame", path)
	n.Grow = n.Grow || t.Field("grow") == engine.Bool(true)
	n.Width = p.size(t, "width", path)
	n.Height = p.size(t, "height", path)
	return n
}

func (p *parser) body(kind string, t engine.Table, path string, depth int) *Node {
	n := &Node{Kind: Kind(kind)}
	own := t.Field(kind)
	ownPath := path + "." + kind
	switch kind {
	case "rows", "columns":
		p.each(own, ownPath, func(item engine.Value, path string) {
			n.Children = append(n.Children, p.node(item, path, depth+1))
		})
	case "text":
		n.Text = p.text(own, p.style(t, Span{}, path), ownPath, depth)
		if align := t.Field("align"); align != nil {
			n.Align = p.string(align, path+".align")
			if !slices.Contains([]string{"left", "center", "right"}, n.Align) {
				p.fail(path+".align", `must be "left", "center" or "right"`)
			}
		}
	case "grid":
		p.each(own, ownPath, func(row engine.Value, path string) { n.Cells = append(n.Cells, p.rawString(row, path)) })
		n.Legend = p.legend(t.Field("legend"), path+".legend")
		if t.Field("focus") != nil {
			n.Focus = p.cell(t.Field("focus"), path+".focus")
		}
	case "world":
		var mark *[2]int
		if t.Field("mark") != nil {
			mark = new(p.cell(t.Field("mark"), path+".mark"))
		}
		centre := p.cell(own, ownPath)
		if p.err == nil {
			n = p.world.Map(centre, mark)
			p.parts += maxParts / 10
		}
	case "bar":
		n.Value = p.number(own, ownPath)
		n.Max = p.number(t.Field("max"), path+".max")
		n.Color = p.color(t, "color", path)
		if label := t.Field("label"); label != nil {
			n.Text = p.text(label, Span{}, path+".label", depth)
		}
	case "log":
		n.Grow = true
	case "button", "field":
		p.control(n, t, path, depth)
	case "slots":
		n = p.slots(own, ownPath)
	case "icon":
		n = p.icon(t, path)
	case "table":
		p.table(n, t, path, depth)
	}
	return n
}

// each visits a list's items, but for those that are false. A list may have holes.
func (p *parser) each(list engine.Value, path string, visit func(item engine.Value, path string)) {
	t, ok := list.(engine.Table)
	if !ok {
		p.fail(path, "must be a list")
	}
	for key, item := range t.All() {
		if _, numbered := key.(engine.Number); !numbered {
			p.fail(path, "must be a list, but it has the key %.40q", key)
		}
		if p.err == nil && item != engine.Bool(false) {
			visit(item, fmt.Sprintf("%s[%v]", path, key))
		}
	}
}

func (p *parser) checkKeys(t engine.Table, path string, allowed ...[]string) {
	names := slices.Compact(slices.Sorted(slices.Values(slices.Concat(allowed...))))
	for key := range t.All() {
		if name := fmt.Sprint(key); !slices.Contains(names, name) && p.err == nil {
			p.fail(path, "has the unknown key %.40q%s", name, suggest.Choices(name, names))
		}
	}
}

// text reads a string, a number, a span or a list of them. Spans take the style of the one around them.
func (p *parser) text(value engine.Value, outer Span, path string, depth int) (text Text) {
	t, isTable := value.(engine.Table)
	switch {
	case !p.enter(path, depth):
	case !isTable:
		outer.Text = p.string(value, path)
		text = Text{outer}
	case t.Field("text") != nil:
		p.checkKeys(t, path, styleKeys)
		text = p.text(t.Field("text"), p.style(t, outer, path), path+".text", depth+1)
	default:
		p.each(t, path, func(item engine.Value, path string) { text = append(text, p.text(item, outer, path, depth+1)...) })
	}
	return text
}

func (p *parser) style(t engine.Table, s Span, path string) Span {
	for key, field := range map[string]*bool{"bold": &s.Bold, "dim": &s.Dim, "reverse": &s.Reverse} {
		if value := t.Field(key); value != nil {
			*field = value != engine.Bool(false)
		}
	}
	if color := p.color(t, "color", path); color != "" {
		s.Color = color
	}
	if color := p.color(t, "background", path); color != "" {
		s.Background = color
	}
	if key := t.Field("key"); key != nil && key != engine.Bool(false) {
		s.Key = p.string(key, path+".key")
		s.Line = ""
	}
	if line := t.Field("line"); line != nil && line != engine.Bool(false) {
		s.Key = ""
		s.Line = p.string(line, path+".line")
	}
	return s
}

func (p *parser) legend(value engine.Value, path string) map[string]Span {
	t, ok := value.(engine.Table)
	if !ok && value != nil {
		p.fail(path, "must be a table")
	}
	legend := map[string]Span{}
	for key, entry := range t.All() {
		symbol := fmt.Sprint(key)
		path := fmt.Sprintf("%s[%.40q]", path, symbol)
		style, ok := entry.(engine.Table)
		if !ok || utf8.RuneCountInString(symbol) != 1 {
			p.fail(path, "must be a style, under a key of one character")
		}
		p.checkKeys(style, path, styleKeys)
		if !p.enter(path, 0) {
			break
		}
		span := p.style(style, Span{}, path)
		span.Text = printable(symbol)
		if style.Field("text") != nil {
			span.Text = strings.ReplaceAll(p.string(style.Field("text"), path+".text"), "\n", " ")
		}
		legend[symbol] = span
	}
	return legend
}

func (p *parser) rawString(value engine.Value, path string) string {
	switch value := value.(type) {
	case engine.Number:
		return string(engine.AppendJSON(nil, value))
	case engine.String:
		p.bytes += len(value)
		if p.bytes <= maxBytes {
			return strings.ToValidUTF8(string(value), "\ufffd")
		}
		p.fail(path, "passes the limit of %d MiB of text", maxBytes>>20)
	}
	p.fail(path, "must be text")
	return ""
}

func (p *parser) string(value engine.Value, path string) string {
	return printable(p.rawString(value, path))
}

func printable(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = textfile.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func (p *parser) number(value engine.Value, path string) float64 {
	n, ok := value.(engine.Number)
	if !ok {
		p.fail(path, "must be a number")
	}
	return float64(n)
}

func (p *parser) size(t engine.Table, key, path string) int {
	if value := t.Field(key); value != nil && value != engine.Bool(false) {
		return int(min(max(p.number(value, path+"."+key), 1), MaxSide))
	}
	return 0
}

func (p *parser) color(t engine.Table, key, path string) string {
	value := t.Field(key)
	if value == nil || value == engine.Bool(false) || p.err != nil {
		return ""
	}
	color, err := colors.Parse(p.rawString(value, path+"."+key))
	if err != nil {
		p.fail(path+"."+key, "is %v", err)
	}
	return color
}

func (p *parser) cell(value engine.Value, path string) (cell [2]int) {
	t, _ := value.(engine.Table)
	for i := range cell {
		n, ok := t.Get(engine.Number(i + 1)).(engine.Number)
		if !ok {
			p.fail(path, "must be a position, as in {3, 4}")
		}
		cell[i] = int(min(max(math.Floor(float64(n)), -1), maxBytes))
	}
	return cell
}
