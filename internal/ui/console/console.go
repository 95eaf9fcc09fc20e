// Package console plays a pack's console: it takes one input, runs the pack's functions and the
// requests that they send, and returns what to show. It keeps nothing between inputs, so a terminal and
// a server's route use it alike. See docs/console.md.
package console

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// DefaultPlayer is whom an operator plays as, unless they name somebody.
const DefaultPlayer = "player"

// A Table is the world that a console sits at.
type Table interface {
	// World returns the latest state.
	World() engine.WorldState
	// Submit handles a well-formed request, and returns its result and those of its follow-ups, with
	// only what the player may see. An error ends the input.
	Submit(*engine.Envelope) ([]engine.Result, error)
}

// A Seat is one person's place at a console.
type Seat struct {
	Console  *loader.Console
	Table    Table
	Player   string
	Operator bool
	// Censor, if given, returns the function that removes from one state's descriptions what the player may not see.
	Censor func(engine.WorldState) func(description engine.Table) engine.Table

	MaxRequests int // that one input may lead to
}

// An Input is at most one thing that the person did. With none, the screen is only drawn again.
type Input struct {
	Start bool    `json:"start,omitzero"`
	File  *File   `json:"file,omitzero"` // with Start
	Stop  bool    `json:"stop,omitzero"` // they get up from a served game
	Key   string  `json:"key,omitzero"`
	Line  *string `json:"line,omitzero"`
	// Chat is something to say, or a command. No console's line function gets it.
	Chat string `json:"chat,omitzero"`
	// Use is the control of a node that was clicked or filled in.
	Use *screen.Control `json:"use,omitzero"`

	// Map says that the caller draws the map itself. Only what packs add to it is run and returned.
	Map bool `json:"map,omitzero"`
	// Typing is a line of chat so far, for the frame's Hints.
	Typing string `json:"typing,omitzero"`

	Width  int  `json:"width,omitzero"`
	Height int  `json:"height,omitzero"`
	Piped  bool `json:"piped,omitzero"`

	State  engine.Table   `json:"-"` // as the last Frame left it
	Events []engine.Event `json:"-"` // that others have caused since then
}

// Deeds counts the things that the input says were done.
func (in Input) Deeds() int {
	done := []bool{in.Start, in.Stop, in.Key != "", in.Line != nil, in.Chat != "", in.Use != nil}
	return len(slices.DeleteFunc(done, func(is bool) bool { return !is }))
}

// Redraw returns the input without what was done.
func (in Input) Redraw() Input {
	return Input{Map: in.Map, Typing: in.Typing, Width: in.Width, Height: in.Height, Piped: in.Piped, State: in.State, Events: in.Events}
}

// A File is one that the person named, decoded.
type File struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Frame is what to show after an input.
type Frame struct {
	Title    string        `json:"title"`
	Help     string        `json:"help"`
	Prompt   *string       `json:"prompt,omitzero"`
	Lines    bool          `json:"lines"` // the console takes typed lines
	Keys     []Key         `json:"keys"`
	Screen   *screen.Node  `json:"screen,omitzero"`
	Said     []screen.Text `json:"said"`
	Quit     bool          `json:"quit,omitzero"`
	TickRate float64       `json:"-"`

	Chat  bool   `json:"chat,omitzero"` // the player is in the world, and so can be heard
	Hints []Hint `json:"hints,omitzero"`
	// Field is the text field that has the focus, and takes the next Line.
	Field *screen.Node `json:"field,omitzero"`

	// For an Input with Map, these stand in place of Screen, which otherwise holds them.
	HUD    []*screen.Node `json:"hud,omitzero"`
	Dialog *screen.Node   `json:"dialog,omitzero"`
	Tint   string         `json:"tint,omitzero"` // multiplies the map's colours
	// Follows says that what packs add may change with the world, so it is worth drawing again.
	Follows bool `json:"follows,omitzero"`

	State engine.Table `json:"-"`

	// Faults are the console's own mistakes. They are among what was said, too.
	Faults int `json:"faults,omitzero"`
	// Failures are the mistakes of every function that ran, those that the player is not shown included.
	Failures []*engine.Rejection `json:"-"`
	// Output is a JSON array for each console that called ui.batch, and nil for others.
	Output []engine.Value `json:"-"`
}

// A Key is some keys that do one thing.
type Key struct {
	Keys  []string `json:"keys"`
	Label string   `json:"label"`
	Help  string   `json:"help"`
}

// Binds reports whether the console has a use for a key.
func (f *Frame) Binds(name string) bool {
	for _, key := range f.Keys {
		for _, bound := range key.Keys {
			if bound == name {
				return true
			}
		}
	}
	return false
}

// Handle takes one input. The error is the Table's, or for a file that the console refuses, a doc.Problems.
func (s *Seat) Handle(input Input) (*Frame, error) {
	t := newTurn(s, input)
	if err := t.play(); err != nil {
		return nil, err
	}
	if t.frame.Output == nil {
		t.draw()
	}
	t.frame.Hints = t.hints(input.Typing)
	_, t.frame.Chat = t.Table.World().Player(t.Player)
	t.frame.State = t.seat.keptIn(t.state)
	return t.frame, nil
}
