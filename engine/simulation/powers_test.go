package simulation_test

import (
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/dev/randomplay"
)

// enginePowers are a hook's powers on the engine.
type enginePowers struct {
	*engine.Tx
	pack string
}

// hook returns behave as one of the engine's hooks.
func hook(pack, name string) engine.Hook {
	return engine.Hook{Pack: pack, Run: func(tx *engine.Tx, from engine.Call) (engine.Value, error) {
		c := call{hook: name, at: from.At, neighbor: from.Neighbor, note: noteIn(from.Data)}
		switch {
		case from.Event != nil:
			c = heard(*from.Event)
		case from.Request != nil:
			c.detail = engine.RequestTable(from.Request).String()
		case from.Args != nil:
			c.entity = string(from.Args[0].(engine.String))
		case name == "on_change":
			placed, _ := tx.World().ChestAt(from.At)
			c.detail = placed.ID
		case name == "on_enter" || name == "on_die" || name == "on_tick" || (name == "on_timer" && from.Entity.HP() > 0):
			c.entity = from.Entity.ID()
		}
		return behave(enginePowers{tx, pack}, c)
	}}
}

// guard returns judge as one of the engine's guards. It also writes and draws a number, which must leave no trace.
func guard(pack, kind string) engine.Guard {
	return engine.Guard{Kind: kind, Hook: engine.Hook{Pack: pack, Run: func(tx *engine.Tx, from engine.Call) (engine.Value, error) {
		c := from.Change
		amount, verdict := judge(pack, change{c.Kind, c.Agent, c.At, c.From.ID(), c.To.ID(), c.ID, c.Amount}, noteIn(tx.Data()))
		tx.Emit(engine.Table{}.With("event", engine.String("rang")))
		err := tx.SetData(noteTable(int(tx.Random() * 100)))
		if err != nil {
			return nil, err
		}
		n, changed := amount.Get()
		if changed {
			return engine.Number(n), verdict
		}
		return nil, verdict
	}}}
}

func noteIn(data engine.Table) int {
	n, _ := data.Field(randomplay.DataKey).(engine.Number)
	return int(n)
}

func noteTable(note int) engine.Table {
	if note == 0 {
		return engine.Table{}
	}
	return engine.Table{}.With(randomplay.DataKey, engine.Number(note))
}

// notesIn takes data by pack, or nil.
func notesIn(byPack engine.Value) (all notes) {
	table, _ := byPack.(engine.Table)
	for i, pack := range packs {
		data, _ := table.Field(pack).(engine.Table)
		all[i] = noteIn(data)
	}
	return all
}

func (p enginePowers) slot(container engine.Container, index int) (stack, error) {
	s, err := p.Slot(container, index)
	return stackOf(s), err
}

func (p enginePowers) copySlot(from engine.Container, fromIndex int, to engine.Container, toIndex int) error {
	s, err := p.Slot(from, fromIndex)
	if err != nil {
		return err
	}
	var spec engine.StackSpec
	described, filled := engine.Reader{Pack: p.pack}.Stack(s).(engine.Table)
	if filled {
		spec, err = p.Rules().StackSpecOf(described)
	}
	if err != nil {
		return err
	}
	return p.SetSlot(to, toIndex, spec)
}

func (p enginePowers) owner(of thing) (owner engine.Owner, err error) {
	container, isStack := of.in.Get()
	at, isBlock := of.at.Get()
	found := true
	switch {
	case isStack:
		owner, found, err = p.OwnerIn(container, of.index)
	case isBlock:
		owner, found = p.OwnerAt(at)
	case of.id != "":
		owner, found = p.OwnerByID(of.id)
	}
	if err == nil && !found {
		err = refusal(engine.NothingHere)
	}
	return owner, err
}

func (p enginePowers) note(on thing) (int, error) {
	owner, err := p.owner(on)
	if err != nil {
		return 0, err
	}
	return noteIn(p.DataOf(owner)), nil
}

func (p enginePowers) setNote(on thing, note int) error {
	owner, err := p.owner(on)
	if err != nil {
		return err
	}
	return p.SetDataOf(owner, noteTable(note))
}

func (p enginePowers) setTimer(on thing, ticks int64) error {
	owner, err := p.owner(on)
	if err != nil {
		return err
	}
	return p.SetTimer(owner, ticks)
}

func (p enginePowers) hasRole(id, role string) bool { return p.World().HasRole(id, role) }

func (p enginePowers) now() int64 { return p.World().Ticks() }

func (p enginePowers) survey() survey {
	w := p.World()
	s := survey{width: w.Width(), height: w.Height(), players: slices.AppendSeq(slices.Collect(w.PlayerIDs()), w.AbsentPlayerIDs())}
	slices.Sort(s.players)
	for e := range w.Entities() {
		if !slices.Contains(s.players, e.ID()) {
			s.others = append(s.others, e.ID())
		}
	}
	for placed := range w.Chests() {
		s.chests = append(s.chests, placed.ID)
	}
	return s
}

func (p enginePowers) block(at engine.Position) string {
	block, _ := p.World().BlockAt(at)
	return block.ID()
}

func (p enginePowers) status(id string) string {
	e, found := p.World().Entity(id)
	if !found {
		return ""
	}
	return fmt.Sprint(e.Position(), e.HP())
}
