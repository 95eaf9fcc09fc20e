package randomplay

import "github.com/sandboxctl/sandboxctl/engine"

// WithActions makes about half of the requests that could be an [engine.Action] one, and returns g.
func (g *Generator) WithActions() *Generator {
	g.actions = true
	return g
}

// asAction returns a request with the fields of an action, or as it is if its type has none.
func (t turn) asAction(request engine.Request) engine.Request {
	table := engine.RequestTable(request)
	flag := func(name string) { table = table.With(name, engine.Bool(true)) }
	switch request := request.(type) {
	case engine.Mine, engine.Hit:
		flag("best_tool")
	case engine.Craft:
		flag("put_away")
	case engine.PickUp:
		flag("all")
	case engine.Store:
		flag("merge")
	case engine.Move:
		request.At = request.At.Cell().Position()
		table = engine.RequestTable(request)
		flag("one_cell")
	case engine.Consume, engine.Drop:
		table = table.With("index", engine.Number(t.random.IntN(4)))
	case engine.Loot:
		player, isIn := t.world.Player(request.Actor)
		if !isIn || t.oneIn(5) {
			flag("all")
			break
		}
		container, _ := t.container(player)
		table = table.With("to", engine.String(oneOf(t.Generator, container, container, "worn", engine.CursorSlot)))
	default:
		return request
	}
	action, err := t.rules.RequestFromTable(table)
	if err != nil { // a pack has replaced the type
		return request
	}
	return action
}
