package loader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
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

	// Any pack may add these, and they stay whichever has the console.
	HUDs, Dialogs []Panel

	File, Start, Stop, Line, Result, Event, Screen scripting.ConsoleFunc

	pack *loadedPack
}

// A Key is some keys that do one thing.
type Key struct {
	Keys        []string
	Label, Help string
	Press       scripting.ConsoleFunc
	Map         bool // it works on the page's map too

	pack *loadedPack
	pos  diag.Pos
}

var consoleKeys = newTable(schema.Table{Name: "console", Class: "ConsoleDef", Help: "How a pack is played."},
	key("title", "For the top line; the pack's name by default.", aText,
		func(c *Console) *string { return &c.Title }),
	key("help", "For the help page, above the list of keys.", aText,
		func(c *Console) *string { return &c.Help }),
	key("tick_rate", "Ticks a second, up to 100, that pass in a terminal.", aNumber,
		func(c *Console) *float64 { return &c.TickRate }),
	key("file", "Gets the file named after `play`, before start.", consoleFuncAs("FileHook"),
		func(c *Console) *scripting.ConsoleFunc { return &c.File }),
	key("start", "Runs when someone sits down, to a new game or a resumed one.", consoleFuncAs("ConsoleHook"),
		func(c *Console) *scripting.ConsoleFunc { return &c.Start }),
	key("stop", "Runs when someone gets up from a served game.", consoleFuncAs("ConsoleHook"),
		func(c *Console) *scripting.ConsoleFunc { return &c.Stop }),
	key("line", "Gets each typed line.", consoleFuncAs("TextHook"),
		func(c *Console) *scripting.ConsoleFunc { return &c.Line }),
	key("result", "Gets what came of each request that the console sent.", consoleFuncAs("ResultHook"),
		func(c *Console) *scripting.ConsoleFunc { return &c.Result }),
	key("event", "Gets each event that the player may see, whoever caused it.", consoleFuncAs("EventHook"),
		func(c *Console) *scripting.ConsoleFunc { return &c.Event }),
	key("screen", "Returns the screen, or nil for the log alone.", consoleFuncAs(screenHook),
		func(c *Console) *scripting.ConsoleFunc { return &c.Screen }),
	key("prompt", "If given, the player types lines at this prompt.", aPrompt,
		func(c *Console) **string { return &c.Prompt }),
)

var bindingKeys = newTable(schema.Table{Name: "key", Class: "KeyDef", Help: "Some keys of a console that do one thing."},
	key("keys", `Single characters, or names such as "up", "enter", "space" and "page_down".`, listOf(aText),
		func(k *Key) *[]string { return &k.Keys }).required(),
	key("help", "What they do, for the help page and the bottom line.", aText,
		func(k *Key) *string { return &k.Help }),
	key("press", "Gets the key that was pressed.", consoleFuncAs("TextHook"),
		func(k *Key) *scripting.ConsoleFunc { return &k.Press }).required(),
	key("label", "How to name them there; by default, the list.", aText,
		func(k *Key) *string { return &k.Label }),
	key("map", "The key works on the page's map too.", aFlag,
		func(k *Key) *bool { return &k.Map }),
)

var aPrompt = valueType[*string]{Type: aText.Type, read: func(f *fields, n *diag.Node, what string) (*string, bool) {
	prompt, ok := f.asText(n, what)
	return &prompt, ok
}}

// screenHook is the one type of a console's function that returns something.
const screenHook = "ScreenHook"

func consoleFuncAs(luaType string) valueType[scripting.ConsoleFunc] {
	return functionAs(luaType, func(function scripting.Function, label string) scripting.ConsoleFunc {
		return function.AsConsole(label, luaType == screenHook)
	})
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
	console.warnOfReplacement(p, node.Pos)
	kept := slices.DeleteFunc(console.Keys, func(binding Key) bool { return binding.pack != p && !binding.Map })
	*console = consoleKeys.read(f, Console{
		pack: p, Pack: p.Name, Pos: node.Pos, Title: p.Name, Keys: kept, HUDs: console.HUDs, Dialogs: console.Dialogs,
	})
	if console.Prompt != nil && node.Get("line") == nil {
		f.errorf(node.Pos, "a prompt needs a line function")
	}
	if rate := console.TickRate; rate != 0 && (rate < 0.01 || rate > maxTickRate) {
		f.errorf(node.Pos, "tick_rate is %v; it must be 0, or from 0.01 to %d", rate, maxTickRate)
	}
}

func readKey(f *fields, p *loadedPack) Key {
	key := bindingKeys.read(f, Key{pack: p, pos: f.node.Pos})
	key.Label = cmp.Or(key.Label, strings.Join(key.Keys, " "))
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
			binding.pack.warnOfUndoing(earlier.pack, binding.pos, earlier.pos, fmt.Sprintf("the binding of the key %q", name))
			earlier.Keys = slices.DeleteFunc(earlier.Keys, func(other string) bool { return other == name })
			earlier.Label = strings.Join(earlier.Keys, " ")
		}
	}
	c.Keys = append(slices.DeleteFunc(c.Keys, func(key Key) bool { return len(key.Keys) == 0 }), binding)
}
