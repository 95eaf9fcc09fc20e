package terminal

import (
	"fmt"
	"image"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// A command is something that play does itself, whatever the game.
type command uint8

const (
	noCommand command = iota
	helpCommand
	undoCommand
	quitCommand
	chatCommand
)

var (
	typedCommands = map[string]command{"/help": helpCommand, "/undo": undoCommand, "/quit": quitCommand}
	commandKeys   = map[string]command{"?": helpCommand, "u": undoCommand, "q": quitCommand, "t": chatCommand}
)

// A player is what the two ways to play share.
type player struct {
	game   Game
	frame  *console.Frame
	piped  bool
	size   image.Point // of the room for the screen
	say    func(screen.Text)
	notify func(screen.Text) // say, for play's own remarks
	faults int               // the console's, so far

	chatLine string // as far as it has been typed
}

func (p *player) handle(input console.Input) error {
	input.Width = p.size.X
	input.Height = p.size.Y
	input.Piped = p.piped
	input.Typing = p.chatLine
	frame, err := p.game.Handle(input)
	if err != nil {
		return err
	}
	p.frame, p.faults = frame, p.faults+frame.Faults
	for _, text := range frame.Said {
		p.say(text)
	}
	return nil
}

func (p *player) undo() error {
	if err := p.game.Undo(); err != nil {
		p.notify(screen.Alarm(strings.ToUpper(err.Error()[:1]) + err.Error()[1:] + "."))
		return nil
	}
	p.notify(screen.Styled("Undone.", screen.Style{Dim: true}))
	return p.handle(console.Input{})
}

// commandFor returns what play does with a key that the console leaves to it.
func (p *player) commandFor(key string) command {
	if p.frame.Prompt != nil || p.frame.Binds(key) || (commandKeys[key] == chatCommand && (p.piped || !p.frame.Chat)) {
		return noCommand
	}
	return commandKeys[key]
}

// ownKeys lists play's commands by the handiest way to give each.
func (p *player) ownKeys() (keys []console.Key) {
	for _, own := range []struct{ letter, control, help string }{{"?", "F1", "help"}, {"u", "Ctrl+Z", "undo"}, {"q", "Ctrl+C", "quit"}} {
		key := console.Key{Label: own.control, Help: own.help}
		switch {
		case p.commandFor(own.letter) != noCommand:
			key.Label = own.letter
		case p.piped && p.frame.Prompt != nil:
			key.Label = "/" + own.help
		case p.piped:
			key.Label = ":/" + own.help
		}
		keys = append(keys, key)
	}
	return keys
}

// chatsWhenPiped reports whether the console leaves to the chat a piped line that starts as a command does.
func (p *player) chatsWhenPiped() bool {
	return p.frame.Prompt == nil && !p.frame.Binds(engine.CommandPrefix)
}

// chatKey names the handiest way to chat.
func (p *player) chatKey() console.Key {
	switch {
	case p.piped:
		return console.Key{Label: "/say TEXT", Help: "chat; /help lists the commands"}
	case p.commandFor("t") == chatCommand:
		return console.Key{Label: "t", Help: "chat"}
	}
	return console.Key{Label: "Ctrl+T", Help: "chat"}
}

// gameKeys lists the console's keys that have help.
func (p *player) gameKeys() (keys []console.Key) {
	for _, key := range p.frame.Keys {
		if key.Help != "" {
			keys = append(keys, key)
		}
	}
	if p.frame.Lines && p.frame.Prompt == nil && !p.frame.Binds(":") {
		keys = append(keys, console.Key{Label: ":", Help: "type a command"})
	}
	if p.frame.Chat && (!p.piped || p.chatsWhenPiped()) {
		keys = append(keys, p.chatKey())
	}
	return keys
}

func (p *player) helpText() (text screen.Text) {
	if help := strings.TrimSpace(p.frame.Help); help != "" {
		text = screen.Plain(help + "\n\n")
	}
	keys := append(p.gameKeys(), p.ownKeys()...)
	width := 0
	for _, key := range keys {
		width = max(width, len([]rune(key.Label)))
	}
	for i, key := range keys {
		label := fmt.Sprintf("%s%-*s  ", strings.Repeat("\n", min(i, 1)), width, key.Label)
		text = append(text, screen.Span{Text: label, Style: screen.Style{Bold: true}}, screen.Span{Text: key.Help})
	}
	return text
}
