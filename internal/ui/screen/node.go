// Package screen reads the description of a screen that a console returns, and draws it in character
// cells. The web page draws the JSON form of the same nodes.
package screen

import "strings"

// A Kind is a sort of node.
type Kind string

// The kinds of node. A console's "world" becomes a Grid.
const (
	Rows    Kind = "rows"
	Columns Kind = "columns"
	Words   Kind = "text"
	Grid    Kind = "grid"
	Bar     Kind = "bar"
	Log     Kind = "log"
	Button  Kind = "button"
	Field   Kind = "field"
	Icon    Kind = "icon"
	Slots   Kind = "slots" // its children are of the kind Slot
	Slot    Kind = "slot"
	Table   Kind = "table" // its children are Columns
)

// A Node is one part of a screen. Its text holds no control characters but newlines.
type Node struct {
	Kind   Kind    `json:"kind"`
	Title  *string `json:"title,omitzero"` // if given, the node is framed
	Frame  string  `json:"frame,omitzero"` // the frame's colour
	Width  int     `json:"width,omitzero"`
	Height int     `json:"height,omitzero"`
	Grow   bool    `json:"grow,omitzero"`

	Children []*Node `json:"children,omitzero"`

	Text  Text   `json:"text,omitzero"` // also a label, or a stack in words
	Align string `json:"align,omitzero"`

	Cells  []string        `json:"cells,omitzero"` // a grid's rows, one cell a code point
	Legend map[string]Span `json:"legend,omitzero"`
	Focus  [2]int          `json:"focus,omitzero"`

	Value float64 `json:"value,omitzero"`
	Max   float64 `json:"max,omitzero"`
	Color string  `json:"color,omitzero"`

	Stack   *Stack   `json:"stack,omitzero"`   // of an icon or a slot, or on a button
	Control *Control `json:"control,omitzero"` // of a button, a field or a slot that can be used
	Focused bool     `json:"focused,omitzero"` // Enter would use it
	Header  bool     `json:"header,omitzero"`  // a table's first row names its columns
	Scrolls bool     `json:"scrolls,omitzero"` // where it does not fit, it keeps the focus in view
}

// A Stack is what the page needs to draw one.
type Stack struct {
	Item  string   `json:"item"`
	Count int      `json:"count"`
	Label string   `json:"label,omitzero"`
	Bar   *float64 `json:"bar,omitzero"`
}

// A Control is what using a node does. A client gives it back as an input, with what was typed as Value.
type Control struct {
	Send  string `json:"send,omitzero"`  // a request in JSON
	Field string `json:"field,omitzero"` // of that request, which takes Value
	Value string `json:"value,omitzero"`
	Close bool   `json:"close,omitzero"` // the dialog closes, unless the request is rejected
}

// A Style is how text looks. Colours are "#rrggbb", or empty for the default.
type Style struct {
	Color      string `json:"color,omitzero"`
	Background string `json:"background,omitzero"`
	Bold       bool   `json:"bold,omitzero"`
	Dim        bool   `json:"dim,omitzero"`
	Reverse    bool   `json:"reverse,omitzero"`
}

// A Span is text in one style. A click on it presses Key or types Line.
type Span struct {
	Text string `json:"text"`
	Style
	Key  string `json:"key,omitzero"`
	Line string `json:"line,omitzero"`
}

// Text is spans in a row.
type Text []Span

// Plain returns text with no style, and with its control characters escaped.
func Plain(text string) Text { return Styled(text, Style{}) }

// Styled is [Plain] with a style.
func Styled(text string, style Style) Text { return Text{{Text: printable(text), Style: style}} }

// Alarm is [Plain] for errors and rejections.
func Alarm(text string) Text { return Styled(text, Style{Color: "#e0524d"}) }

func (t Text) String() string {
	var b strings.Builder
	for _, span := range t {
		b.WriteString(span.Text)
	}
	return b.String()
}

// Has reports whether the node, which may be nil, is or holds one of a kind.
func (n *Node) Has(kind Kind) bool {
	if n == nil {
		return false
	}
	for _, child := range n.Children {
		if child.Has(kind) {
			return true
		}
	}
	return n.Kind == kind
}

// Controls lists the nodes within one, which may be nil, that can be used.
func (n *Node) Controls() (controls []*Node) {
	if n == nil {
		return nil
	}
	if n.Control != nil {
		controls = append(controls, n)
	}
	for _, child := range n.Children {
		controls = append(controls, child.Controls()...)
	}
	return controls
}
