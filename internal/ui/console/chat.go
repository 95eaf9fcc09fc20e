package console

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A command is one that can be typed in the chat.
type command struct {
	name, usage, help string
	fields            []engine.FieldDef // that its values go to
}

// chatCommands are the chat's own. A pack's command of the same name wins.
var chatCommands = []command{
	{"help", "/help", "Lists the commands.", nil},
	{"say", "/say <text>", "Says something to everybody.", nil},
	{"tell", "/tell <to> <text>", "Says something to one player.", []engine.FieldDef{{Name: "to"}}},
}

// commands lists those that the player may send, by name.
func (t *turn) commands() []command {
	world := t.Table.World()
	commands := slices.DeleteFunc(slices.Clone(chatCommands), func(c command) bool { return t.isPacksCommand(c.name) })
	for _, name := range world.Rules().RequestTypes() {
		def, _ := world.Rules().Request(name)
		allowed := (t.Operator || !def.Operator) && (def.Role == "" || world.HasRole(t.Player, def.Role))
		if def.Usage() != "" && allowed {
			commands = append(commands, command{def.Type, def.Usage(), def.Help, def.CommandFields()})
		}
	}
	slices.SortFunc(commands, func(a, b command) int { return cmp.Compare(a.name, b.name) })
	return commands
}

func (t *turn) isPacksCommand(name string) bool {
	def, _ := t.Table.World().Rules().Request(name)
	return def.Usage() != ""
}

func (t *turn) chat(line string) error {
	rest, isCommand := strings.CutPrefix(strings.TrimSpace(line), engine.CommandPrefix)
	name, text := cutWord(rest)
	switch {
	case !isCommand:
		return t.say("", rest)
	case t.isPacksCommand(name):
	case name == "say":
		return t.say("", text)
	case name == "tell":
		return t.say(cutWord(text))
	case name == "help", name == "":
		for _, c := range t.commands() {
			t.frame.Said = append(t.frame.Said, slices.Concat(screen.Styled(c.usage, screen.Style{Bold: true}), screen.Plain("  "+c.help)))
		}
		return nil
	}
	return t.sendCommand(line)
}

// cutWord splits off a first word, which may be in double quotes.
func cutWord(text string) (word, rest string) {
	end := " "
	if strings.HasPrefix(text, `"`) {
		end = `"`
	}
	word, rest, _ = strings.Cut(strings.TrimPrefix(text, `"`), end)
	return word, strings.TrimSpace(rest)
}

func (t *turn) say(to, text string) (err error) {
	if text == "" {
		return &scripting.Failure{Message: "there is nothing to say; /help lists the commands"}
	}
	request := engine.Table{}.With("type", engine.String("say")).With("text", engine.String(text))
	if to != "" {
		request = request.With("to", engine.String(to))
	}
	t.used, err = t.sendOwn(request)
	return err
}

// chatLine is always one line, so that nobody can write another in somebody else's name.
func chatLine(event engine.Event) screen.Text {
	text, _ := event.Data.Field("text").(engine.String)
	line := screen.Plain(strings.ReplaceAll(string(text), "\n", " "))
	if event.Actor == "" {
		return line
	}
	speaker := event.Actor
	if to, private := event.Data.Field("to").(engine.String); private {
		speaker += " to " + string(to)
	}
	return slices.Concat(screen.Styled(strings.ReplaceAll(speaker, "\n", " ")+": ", screen.Style{Bold: true}), line)
}
