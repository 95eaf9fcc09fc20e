package terminal

import (
	"context"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

const maxLog = 500

var keyNames = map[tcell.Key]string{
	tcell.KeyUp: "up", tcell.KeyDown: "down", tcell.KeyLeft: "left", tcell.KeyRight: "right", tcell.KeyEnter: "enter",
	tcell.KeyTab: "tab", tcell.KeyEscape: "escape", tcell.KeyBackspace: "backspace", tcell.KeyBackspace2: "backspace",
	tcell.KeyDelete: "delete", tcell.KeyHome: "home", tcell.KeyEnd: "end", tcell.KeyPgUp: "page_up", tcell.KeyPgDn: "page_down",
	tcell.KeyF2: console.FocusKey,
}

var controlKeys = map[tcell.Key]command{
	tcell.KeyF1: helpCommand, tcell.KeyCtrlZ: undoCommand, tcell.KeyCtrlC: quitCommand, tcell.KeyCtrlD: quitCommand,
	tcell.KeyCtrlT: chatCommand,
}

// A terminal is a game on the full screen.
type terminal struct {
	player
	display tcell.Screen
	log     []screen.Text
	notice  screen.Text // on the top line, until the next key
	editor  editor
	typing  *entry // nil unless a line is typed elsewhere than at the console's own prompt
	helping bool
	helpTop int // the first line of the help that is shown
	quit    bool
}

// Terminal plays on the screen that open returns, until the player quits or the context ends. File may
// be nil. If the file turns out to be a batch, no screen is opened, and its outputs are returned.
func Terminal(ctx context.Context, game Game, file *console.File, open func() (tcell.Screen, error)) (output []engine.Value, err error) {
	t := &terminal{}
	t.player = player{game: game, say: t.addToLog, notify: t.remark}
	if err := t.handle(console.Input{Start: true, File: file}); err != nil || t.frame.Output != nil {
		return t.outputOr(err)
	}
	t.display, err = open()
	if err != nil {
		return nil, fmt.Errorf("cannot use this terminal (%w); try --plain", err)
	}
	defer t.display.Fini()
	return nil, t.run(ctx)
}

func (t *terminal) addToLog(text screen.Text) {
	t.log = append(t.log[max(len(t.log)+1-maxLog, 0):], text)
}

// remark takes no rows from a screen that has no log of its own.
func (t *terminal) remark(text screen.Text) {
	if n := t.frame.Screen; n == nil || n.Has(screen.Log) {
		t.addToLog(text)
	} else {
		t.notice = text
	}
}

func (t *terminal) outputOr(err error) ([]engine.Value, error) {
	if err != nil {
		return nil, err
	}
	return t.frame.Output, nil
}

func (t *terminal) run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	events := make(chan tcell.Event, 64)
	go t.display.ChannelEvents(events, ctx.Done())
	var ticks <-chan time.Time
	if rate := t.frame.TickRate; rate > 0 {
		ticks = time.Tick(time.Duration(float64(time.Second) / rate))
	}
	err := t.resize()
	for err == nil && !t.quit && !t.frame.Quit {
		t.paint()
		select {
		case <-ctx.Done():
			return nil
		case event, open := <-events:
			if !open {
				return nil
			}
			err = t.take(event)
		case <-t.game.Changed():
			err = t.handle(console.Input{})
		case <-ticks:
			if !t.helping {
				t.game.Tick()
				err = t.handle(console.Input{})
			}
		}
	}
	return err
}

func (t *terminal) take(event tcell.Event) error {
	switch event := event.(type) {
	case *tcell.EventResize:
		t.display.Sync()
		return t.resize()
	case *tcell.EventError: // the terminal has gone
		t.quit = true
	case *tcell.EventKey:
		return t.press(event)
	}
	return nil
}

// resize leaves room for the top line, the bottom line and any prompt.
func (t *terminal) resize() error {
	width, height := t.display.Size()
	t.size = image.Pt(width, max(height-2, 1))
	if t.frame.Prompt != nil {
		t.size.Y = max(height-3, 1)
	}
	return t.handle(console.Input{})
}

func (t *terminal) press(event *tcell.EventKey) error {
	t.notice = nil
	name := keyNames[event.Key()]
	if event.Key() == tcell.KeyRune {
		name = strings.ReplaceAll(string(event.Rune()), " ", "space")
	}
	switch c := controlKeys[event.Key()]; {
	case event.Key() == tcell.KeyCtrlL:
		t.display.Sync()
	case t.helping && c != quitCommand:
		t.scrollHelp(name)
	case c != noCommand:
		return t.obey(c)
	case t.typing == nil && t.frame.Field != nil && (name == "enter" || event.Key() == tcell.KeyRune):
		t.beginField(event)
	case t.typing != nil || t.frame.Prompt != nil:
		return t.edit(event, name)
	case t.frame.Binds(name):
		return t.handle(console.Input{Key: name})
	case name == ":" && t.frame.Lines:
		t.typing = &entry{prompt: ":"}
	case name == engine.CommandPrefix && t.frame.Chat:
		return t.beginChat(name)
	default:
		return t.obey(t.commandFor(name))
	}
	return nil
}

func (t *terminal) obey(c command) error {
	switch c {
	case helpCommand:
		t.helping, t.helpTop = true, 0
	case undoCommand:
		return t.undo()
	case chatCommand:
		return t.beginChat("")
	case quitCommand:
		t.quit = true
	}
	return nil
}

func (t *terminal) scrollHelp(key string) {
	step, scrolls := map[string]int{"up": -1, "down": 1, "page_up": -t.size.Y, "page_down": t.size.Y}[key]
	t.helping = scrolls
	t.helpTop = max(t.helpTop+step, 0)
}
