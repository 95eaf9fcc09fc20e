package screen

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

func isSet(value engine.Value) bool { return value != nil && value != engine.Bool(false) }

// control reads a button or a field.
func (p *parser) control(n *Node, t engine.Table, path string, depth int) {
	control := &Control{Close: isSet(t.Field("close"))}
	if n.Kind == Button {
		n.Text = p.text(t.Field("button"), Span{}, path+".button", depth)
	} else {
		control.Field = p.rawString(t.Field("field"), path+".field")
		n.Text = Plain(control.Field)
	}
	if label := t.Field("label"); isSet(label) {
		n.Text = p.text(label, Span{}, path+".label", depth)
	}
	if value := t.Field("value"); isSet(value) {
		control.Value = strings.ReplaceAll(p.string(value, path+".value"), "\n", " ")
	}
	if isSet(t.Field("icon")) {
		n.Stack = p.icon(t, path).Stack
	}
	disabled := isSet(t.Field("disabled"))
	if isSet(t.Field("send")) || n.Kind == Field || (!control.Close && !disabled) {
		control.Send = p.request(t.Field("send"), control.Field, path+".send")
	}
	if !disabled {
		n.Control = control
	}
}

func (p *parser) request(value engine.Value, field, path string) string {
	request, isTable := value.(engine.Table)
	if !isTable {
		p.fail(path, `must be a request, as in { type = "buy" }`)
	}
	if p.err != nil {
		return ""
	}
	text := p.rawString(engine.String(engine.AppendJSON(nil, engine.Unsealed(request))), path)
	err := p.world.Check(request, field)
	if err != nil {
		p.fail(path+":", "%v", err)
	}
	return text
}

func (p *parser) slots(container engine.Value, path string) *Node {
	n, err := p.world.Slots(container)
	if err != nil {
		p.fail(path+":", "%v", err)
		return &Node{}
	}
	p.count(n, path)
	return n
}

// count holds a node that the world has drawn to the screen's limits.
func (p *parser) count(n *Node, path string) {
	p.enter(path, 0)
	p.rawString(engine.String(n.Text.String()), path)
	for _, child := range n.Children {
		p.count(child, path)
	}
}

func (p *parser) icon(t engine.Table, path string) *Node {
	count := 1
	if isSet(t.Field("count")) {
		count = int(min(max(p.number(t.Field("count"), path+".count"), 1), 1e9))
	}
	n, err := p.world.Icon(p.rawString(t.Field("icon"), path+".icon"), count)
	if err != nil {
		p.fail(path+".icon:", "%v", err)
		return &Node{}
	}
	return n
}

// table keeps the place of a cell that is false, so that the columns stay straight.
func (p *parser) table(n *Node, t engine.Table, path string, depth int) {
	addRow := func(cells engine.Value, path string) {
		p.enter(path, depth+1)
		list, isTable := cells.(engine.Table)
		for key, cell := range list.All() {
			if cell == engine.Bool(false) {
				list = list.Set(key, engine.String(""))
			}
		}
		if isTable {
			cells = list
		}
		row := &Node{Kind: Columns}
		p.each(cells, path, func(cell engine.Value, path string) {
			row.Children = append(row.Children, p.node(cell, path, depth+2))
		})
		n.Children = append(n.Children, row)
	}
	n.Header = isSet(t.Field("header"))
	if n.Header {
		addRow(t.Field("header"), path+".header")
	}
	p.each(t.Field("table"), path+".table", addRow)
}
