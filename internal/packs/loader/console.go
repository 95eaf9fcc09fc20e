package loader

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// KeyNames are the keys that are not a single visible character.
var KeyNames = []string{"up", "down", "left", "right", "enter", "space", "tab", "escape", "backspace", "delete", "home", "end", "page_up", "page_down"}

const maxTickRate = 100

// A Console is how some packs are played; see docs/console.md. Any function may be nil.
type Console struct {
	Pack     string // empty if no pack has one
	Pos      diag.Pos
	Title    string
	Help     string
	Prompt   *string
	TickRate float64
	Keys     []Key // no key is in two

	File, Start, Stop, Line, Result, Event, Screen scripting.ConsoleFunc
}

// A Key is some keys that do one thing.
type Key struct {
	Keys        []string
	Label, Help string
	Press       scripting.ConsoleFunc

	pack *loadedPack
	pos  diag.Pos
}

// readConsole takes a call of sandbox.console or sandbox.key.
func (b *builder) readConsole(p *loadedPack, kind string, node *diag.Node) {
	f := newFields(node, kind+": ", &b.problems)
	console := &b.set.Console
	defer f.finish()
	if kind == "key" {
		console.bind(f, readKey(f, p))
		return
	}
	if console.Pack == p.Name {
		f.errorf(node.Pos, "a pack has one console, and this pack's is at %v", console.Pos)
	}
	*console = Console{
		Pack: p.Name, Pos: node.Pos, Title: f.text("title").Or(p.Name), Help: f.text("help").Or(""),
		TickRate: f.number("tick_rate").Or(0),
		Keys:     slices.DeleteFunc(console.Keys, func(key Key) bool { return key.pack != p }),
		File:     f.consoleFunc("file"), Start: f.consoleFunc("start"), Stop: f.consoleFunc("stop"), Line: f.consoleFunc("line"),
		Result: f.consoleFunc("result"), Event: f.consoleFunc("event"), Screen: f.consoleFunc("screen"),
	}
	if prompt, given := f.text("prompt").Get(); given {
		console.Prompt = &prompt
		if node.Get("line") == nil {
			f.errorf(node.Pos, "a prompt needs a line function")
		}
	}
	if rate := console.TickRate; rate != 0 && (rate < 0.01 || rate > maxTickRate) {
		f.errorf(node.Pos, "tick_rate is %v; it must be 0, or from 0.01 to %d", rate, maxTickRate)
	}
}

func (f *fields) consoleFunc(key string) scripting.ConsoleFunc {
	if function, given := f.function(key).Get(); given {
		return function.AsConsole(f.label(key), key == "screen")
	}
	return nil
}

func readKey(f *fields, p *loadedPack) Key {
	f.require("keys", "press")
	key := Key{Keys: f.texts("keys"), Help: f.text("help").Or(""), Press: f.consoleFunc("press"), pack: p, pos: f.node.Pos}
	key.Label = cmp.Or(f.text("label").Or(""), strings.Join(key.Keys, " "))
	for _, name := range key.Keys {
		r, size := utf8.DecodeRuneInString(name)
		if visible := name != "" && size == len(name) && r != ' ' && unicode.IsGraphic(r); !visible && !slices.Contains(KeyNames, name) {
			f.errorf(key.pos, "unknown key %q%s", name, suggest.Choices(name, KeyNames))
		}
	}
	return key
}

// bind adds a binding, which takes its keys from those of earlier packs.
func (c *Console) bind(f *fields, binding Key) {
	for i := range c.Keys {
		earlier := &c.Keys[i]
		for _, name := range binding.Keys {
			if !slices.Contains(earlier.Keys, name) {
				continue
			}
			if earlier.pack == binding.pack {
				f.errorf(binding.pos, "the key %q is bound twice: first at %v", name, earlier.pos)
			}
			earlier.Keys = slices.DeleteFunc(earlier.Keys, func(other string) bool { return other == name })
			earlier.Label = strings.Join(earlier.Keys, " ")
		}
	}
	c.Keys = append(slices.DeleteFunc(c.Keys, func(key Key) bool { return len(key.Keys) == 0 }), binding)
}
