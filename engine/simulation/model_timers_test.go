package simulation_test

import (
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// packs is in load order.
var packs = [...]string{"game", "farm", "law"}

// notes are the packs' data on one thing: a number each, or 0 for none.
type notes [len(packs)]int

func (n *notes) of(pack string) *int { return &n[slices.Index(packs[:], pack)] }

// An attachment is what a block or an entity has besides its kind.
type attachment struct {
	Notes notes
	Due   int64

	ringing bool // its on_timer is running
}

// An alarm is a pack's timer.
type alarm struct {
	pack, name string
	due        int64
	request    engine.Request
}

func (w *world) armed(timer engine.TimerSpec) attachment {
	switch timer.Min {
	case 0:
		return attachment{}
	case timer.Max:
		return attachment{Due: w.ticks + timer.Min}
	}
	return attachment{Due: w.ticks + timer.Min + int64(w.draw()*float64(timer.Max-timer.Min+1))}
}

// runTimers looks at every mob and every block for each timer, since a hook may move or clear any other.
func (t *turn) runTimers() {
	for {
		mob := slices.IndexFunc(t.entities, func(e *entity) bool { return e.Due == t.ticks })
		cells := slices.DeleteFunc(slices.Collect(maps.Keys(t.attached)), func(c engine.Cell) bool { return t.attached[c].Due != t.ticks })
		switch {
		case mob >= 0 && t.entities[mob].dead():
			t.entities[mob].Due = 0
		case mob >= 0:
			e := t.entities[mob]
			t.ring(&e.attachment, mobs[e.Name].OnTimer, call{hook: "on_timer", entity: e.ID})
		case len(cells) > 0:
			cell := slices.MinFunc(cells, readingOrder)
			t.ring(t.attached[cell], items[t.blocks[cell]].OnTimer, call{hook: "on_timer", at: cell})
		default:
			return
		}
	}
}

func (t *turn) ring(timer *attachment, hook engine.Hook, c call) {
	timer.Due = 0
	if hook.Run == nil {
		return
	}
	t.alone(c.entity, func() error {
		timer.ringing = true
		output, err := t.run(hook.Pack, c)
		ticks, again := output.(engine.Number)
		for _, a := range t.attachments() {
			if a.ringing && again {
				a.Due = t.ticks + int64(ticks)
			}
			a.ringing = false
		}
		return err
	})
}

func (w *world) attachments() []*attachment {
	all := slices.Collect(maps.Values(w.attached))
	for _, e := range w.entities {
		all = append(all, &e.attachment)
	}
	return all
}

// fireAlarms goes pack by pack, and then in the order set.
func (t *turn) fireAlarms() {
	for _, pack := range packs {
		for _, a := range t.alarms {
			if a.pack == pack && a.due == t.ticks {
				t.queue = append(t.queue, waiting{request: a.request, followUp: true})
			}
		}
	}
	t.alarms = slices.DeleteFunc(t.alarms, func(a alarm) bool { return a.due == t.ticks })
}

func (s script) After(ticks int64, request engine.Request) error {
	return s.AfterNamed(ticks, request, "")
}

func (s script) AfterNamed(ticks int64, request engine.Request, name string) error {
	if ticks < 1 {
		return refusal(engine.BadRequest)
	}
	s.Cancel(name)
	s.alarms = append(s.alarms, alarm{s.pack, name, s.ticks + ticks, request})
	return nil
}

func (s script) Cancel(name string) bool {
	before := len(s.alarms)
	s.alarms = slices.DeleteFunc(s.alarms, func(a alarm) bool { return name != "" && a.pack == s.pack && a.name == name })
	return len(s.alarms) < before
}

// owner returns the notes on a thing, and its timer if it can have one.
func (s script) owner(of thing) (kept *notes, due *int64, err error) {
	container, isStack := of.in.Get()
	at, isBlock := of.at.Get()
	placed, isChest := s.chests[of.id]
	if isChest {
		at, isBlock = corner(placed.Cell), true
	}
	switch e := s.anyone(of.id); {
	case isStack:
		b, err := s.boxWithSlot(container, of.index)
		if err != nil {
			return nil, nil, err
		}
		if !b.slots[of.index].empty() {
			return &b.slots[of.index].Notes, nil, nil
		}
	case isBlock:
		if s.filled(at) {
			return &s.attached[cellOf(at)].Notes, &s.attached[cellOf(at)].Due, nil
		}
	case of.id == "":
		return &s.notes, nil, nil
	case e != nil && e.IsPlayer:
		return &e.Notes, nil, nil
	case e != nil:
		return &e.Notes, &e.Due, nil
	}
	return nil, nil, refusal(engine.NothingHere)
}

func (s script) note(on thing) (int, error) {
	kept, _, err := s.owner(on)
	if err != nil {
		return 0, err
	}
	return *kept.of(s.pack), nil
}

func (s script) setNote(on thing, note int) error {
	container, isStack := on.in.Get()
	kept, _, err := s.owner(on)
	if err != nil {
		return err
	}
	if isStack {
		b, _ := s.box(container)
		b.slots[on.index].Notes = kept.with(s.pack, note)
		s.putBack(b)
		return nil
	}
	*kept = kept.with(s.pack, note)
	return nil
}

func (n notes) with(pack string, note int) notes {
	*n.of(pack) = note
	return n
}

func (s script) setTimer(on thing, ticks int64) error {
	_, due, err := s.owner(on)
	switch {
	case err != nil:
		return err
	case ticks < 0:
		return refusal(engine.BadRequest)
	case due == nil:
		return refusal(engine.WrongKind)
	case ticks == 0:
		*due = 0
	default:
		*due = s.ticks + ticks
	}
	return nil
}
