package console

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// isCommand reports whether a typed line is for sendCommand. A pack's console gets every line that names no command.
func (t *turn) isCommand(line string) bool {
	rest, prefixed := strings.CutPrefix(strings.TrimSpace(line), engine.CommandPrefix)
	if !prefixed || t.Console.Pack == "" {
		return prefixed
	}
	words := strings.Fields(rest)
	if len(words) == 0 {
		return false
	}
	def, _ := t.Table.World().Rules().Request(words[0])
	return def.Usage() != ""
}

// sendCommand sends a line such as "/pay bob 5".
func (t *turn) sendCommand(line string) error {
	request, err := t.Table.World().Rules().ParseCommand(line)
	if err != nil {
		return &scripting.Failure{Message: err.Error()}
	}
	t.command, err = t.sendOwn(request)
	return err
}

// commandHelp lists the commands, if there are any, as a paragraph of the help page.
func commandHelp(rules *engine.GameRules) string {
	var help strings.Builder
	for _, name := range rules.RequestTypes() {
		def, _ := rules.Request(name)
		if def.Usage() != "" {
			help.WriteString("\n" + strings.TrimSpace(def.Usage()+"  "+def.Help))
		}
	}
	if help.Len() == 0 {
		return ""
	}
	return screen.Plain("\n\nOr type a command:" + help.String()).String()
}
