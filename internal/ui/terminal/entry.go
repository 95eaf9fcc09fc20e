package terminal

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"

	"github.com/sandboxctl/sandboxctl/internal/ui/console"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// An entry is what a line on the bottom row is typed for: the chat, a text field, or else the console.
type entry struct {
	prompt string
	chat   bool
	field  *screen.Control
}

func (t *terminal) beginChat(text string) error {
	t.typing = &entry{prompt: "Say: ", chat: true}
	t.editor.set(text)
	return t.askForHints()
}

// beginField starts from what the field holds, and takes the key if it is text.
func (t *terminal) beginField(event *tcell.EventKey) {
	field := t.frame.Field
	t.typing = &entry{prompt: strings.ReplaceAll(field.Text.String(), "\n", " ") + ": ", field: field.Control}
	t.editor.set(field.Control.Value)
	t.editor.press(event)
}

// edit takes a key at a prompt. While the line is empty, the console gets the keys that it binds and that are no text.
func (t *terminal) edit(event *tcell.EventKey, name string) error {
	switch {
	case t.typing == nil && t.editor.isEmpty() && event.Key() != tcell.KeyRune && t.frame.Binds(name):
		return t.handle(console.Input{Key: name})
	case name == "enter":
		return t.submit()
	case name == "escape":
		t.editor.set("")
		t.typing = nil
	case name == "tab":
		t.complete()
	default:
		t.editor.press(event)
	}
	return t.askForHints()
}

// askForHints draws again if the line of chat has changed.
func (t *terminal) askForHints() error {
	before := t.chatLine
	t.chatLine = ""
	if t.typing != nil && t.typing.chat {
		t.chatLine = string(t.editor.text)
	}
	if t.chatLine == before {
		return nil
	}
	return t.handle(console.Input{})
}

func (t *terminal) complete() {
	i := slices.IndexFunc(t.frame.Hints, func(hint console.Hint) bool { return hint.Line != "" })
	if i >= 0 {
		t.editor.set(t.frame.Hints[i].Line)
	}
}

func (t *terminal) submit() error {
	text := t.editor.submit()
	prompt, to := t.prompt(), t.typing
	t.typing = nil
	t.chatLine = ""
	switch c := typedCommands[strings.TrimSpace(text)]; {
	case to != nil && to.field != nil:
		to.field.Value = text
		return t.handle(console.Input{Use: to.field})
	case to != nil && to.chat:
		return t.handle(console.Input{Chat: text})
	case c != noCommand:
		return t.obey(c)
	case text != "":
		t.say(screen.Styled(prompt+text, screen.Style{Dim: true}))
	}
	return t.handle(console.Input{Line: &text})
}

func (t *terminal) prompt() string {
	if t.typing != nil {
		return t.typing.prompt
	}
	if t.frame.Prompt != nil {
		return *t.frame.Prompt
	}
	return ""
}
