// Package console plays a pack's console: it takes one input, runs the pack's functions and the
// requests that they send, and returns what to show. It keeps nothing between inputs, so a terminal and
// a server's route use it alike. See docs/console.md.
package console

import (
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

	Width  int  `json:"width,omitzero"`
	Height int  `json:"height,omitzero"`
	Piped  bool `json:"piped,omitzero"`

	State  engine.Table   `json:"-"` // as the last Frame left it
	Events []engine.Event `json:"-"` // that others have caused since then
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

	State engine.Table `json:"-"`

	// Faults are the console's own mistakes. They are among what was said, too.
	Faults int `json:"faults,omitzero"`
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
	t.frame.State = t.state
	return t.frame, nil
}
