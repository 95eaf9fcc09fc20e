package screen

import (
	"slices"
	"strings"
)

// fieldWidth is the least room that a field shows for its text.
const fieldWidth = 12

// spelled returns a node in which text, rows and columns stand for the kinds that only the page draws as they are.
func (l *layout) spelled(n *Node) *Node {
	spelled := *n
	spelled.Children = make([]*Node, len(n.Children))
	for i, child := range n.Children {
		spelled.Children[i] = l.spelled(child)
	}
	switch n.Kind {
	case Button, Field, Icon, Slot:
		spelled.Kind = Words
		spelled.Text = n.spelling()
	case Slots:
		spelled.Kind = Rows
	case Table:
		spelled.Kind = Rows
		l.straighten(&spelled)
	}
	return &spelled
}

// spelling marks the focus with characters too, since piped play has no styles.
func (n *Node) spelling() Text {
	opening, closing := "[ ", " ]"
	if n.Focused {
		opening, closing = "[>", "<]"
	}
	var label, text Text
	switch n.Kind {
	case Icon:
		return n.Text
	case Field:
		label = slices.Concat(n.Text, Plain(" "))
		typed := Plain(n.Control.Value)
		text = slices.Concat(typed, Styled(strings.Repeat("_", max(fieldWidth-len(cellsOf(typed)), 0)), Style{Dim: true}))
	default:
		text = n.Text
	}
	text = slices.Concat(Plain(opening), text, Plain(closing))
	for i := range text {
		text[i].Reverse = n.Focused
		text[i].Dim = text[i].Dim || n.Control == nil
	}
	return slices.Concat(label, text)
}

// straighten gives the cells of each column of a table the width of the widest.
func (l *layout) straighten(table *Node) {
	var widths []int
	for _, row := range table.Children {
		for i, cell := range row.Children {
			if i == len(widths) {
				widths = append(widths, 1)
			}
			widths[i] = max(widths[i], l.size(cell, MaxSide).X)
		}
	}
	for y, row := range table.Children {
		cells := make([]*Node, len(widths))
		for i, width := range widths {
			cells[i] = &Node{Kind: Words}
			if i < len(row.Children) {
				*cells[i] = *row.Children[i] // a copy, since the layout remembers the original's size
			}
			cells[i].Width = width
			if y == 0 && table.Header {
				cells[i].Text = Styled(cells[i].Text.String(), Style{Dim: true})
			}
		}
		row.Children = cells
	}
}
