package console

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// This file is the console of packs that have none.

const fallbackHelp = `These packs have no console, so type requests as JSON, such as {"type": "join", "actor": "ada"}.`

func (t *turn) sendJSON(line string) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	request, err := t.parseRequest([]byte(line))
	if err != nil {
		return &scripting.Failure{Message: err.Error()}
	}
	t.waiting = append(t.waiting, []engine.Table{request})
	return nil
}

func (t *turn) parseRequest(text []byte) (engine.Table, error) {
	rules := t.Table.World().Rules()
	value, err := engine.ParseJSON(text)
	if err != nil {
		return engine.Table{}, err
	}
	request, isTable := value.(engine.Table)
	if isTable && !t.Operator {
		request = withActor(request, t.Player, rules)
		text = engine.AppendJSON(nil, request)
	}
	_, err = rules.ParseRequest(text)
	return request, err
}

func (t *turn) fallbackScreen() *screen.Node {
	if t.input.Piped {
		return nil
	}
	world := t.Table.World()
	centre := render.Window(world, 1, 1).Min
	if player, in := world.Player(t.Player); in {
		centre.X = player.Position().Cell().X
		centre.Y = player.Position().Cell().Y
	}
	return t.Map([2]int{centre.X, centre.Y}, nil)
}
