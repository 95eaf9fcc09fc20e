package simulation_test

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A script is a hook's powers on the model.
type script struct {
	*turn
	pack    string
	tending string // the chest whose on_change this is, or is called by
}

// A pending is a hook that waits in line. It is skipped if the block, the chest or the entity that it names has gone.
type pending struct {
	pack    string
	call    call
	block   string
	chest   string
	arrival int

	hearsFailure bool
}

func (t *turn) setOff(hook engine.Hook, p pending) {
	if hook.Run != nil {
		p.pack = hook.Pack
		t.line = append(t.line, p)
	}
}

func (t *turn) announce(event engine.Event) {
	t.events = append(t.events, event)
	for _, listener := range listeners {
		if t.watched && listener.name == event.Name && (event.Pack == "" || event.Name != "damage") {
			t.line = append(t.line, pending{pack: listener.pack, call: heard(event), hearsFailure: event.Failure != nil})
		}
	}
}

func (t *turn) run(pack string, c call) (engine.Value, error) {
	s := script{turn: t, pack: pack}
	if c.hook == "on_change" {
		s.tending = c.detail
	}
	return behave(s, c)
}

// nextInLine returns false for a hook that is skipped.
func (t *turn) nextInLine() (p pending, current bool) {
	p, t.line = t.line[0], t.line[1:]
	if p.chest != "" {
		placed, found := t.chests[p.chest]
		hook := items[t.blocks[placed.Cell]].OnChange
		p.pack, p.call.at = hook.Pack, placed.Cell
		return p, found && hook.Run != nil
	}
	return p, (p.block == "" || t.blocks[p.call.at] == p.block) && (p.arrival == 0 || t.arrived(p.arrival) != nil)
}

func (t *turn) runLine() error {
	for len(t.line) > 0 {
		p, current := t.nextInLine()
		if !current {
			continue
		}
		_, err := t.run(p.pack, p.call)
		if err != nil {
			return err
		}
	}
	return nil
}

// attempt undoes all that a deed did if it fails. Pointers to entities are then stale.
func (t *turn) attempt(deed func() error) error {
	world, events, line := t.copy(), len(t.events), slices.Clone(t.line)
	err := deed()
	if err != nil {
		t.world, t.events, t.line = world, t.events[:events], line
	}
	return err
}

// alone runs a hook of a tick or a death, with all that it sets off. A failure undoes only those.
func (t *turn) alone(target string, hook func() error) {
	waiting := t.line
	t.line = nil
	err := t.attempt(func() error {
		err := hook()
		if err != nil {
			return err
		}
		return t.runLine()
	})
	t.line = waiting
	if err != nil {
		t.announce(engine.Event{Name: "script_error", Target: target, Failure: &engine.Rejection{Code: codeOf(err)}})
	}
}

func (t *turn) runAlone(pack string, c call) {
	target := c.entity
	if c.hook == "listener" {
		target = ""
	}
	t.alone(target, func() error {
		_, err := t.run(pack, c)
		return err
	})
}

// runLineAlone is for what a tick or a death has itself set off. Nobody hears that a listener for failures failed.
func (t *turn) runLineAlone() {
	for len(t.line) > 0 {
		p, current := t.nextInLine()
		waiting := len(t.line)
		if current {
			t.runAlone(p.pack, p.call)
		}
		if p.hearsFailure {
			t.line = t.line[:waiting]
		}
	}
}

// runAround runs the before or the after hooks of the request.
func (t *turn) runAround(name string, hooks []subscription, unstoppable bool) {
	for _, hook := range hooks {
		if hook.name != t.request.Type() || t.rejected() {
			continue
		}
		c := call{hook: name, detail: engine.RequestTable(t.request).String()}
		if unstoppable {
			t.runAlone(hook.pack, c)
			continue
		}
		_, err := t.run(hook.pack, c)
		if t.succeeds(err) {
			t.succeeds(t.runLine())
		}
	}
}

// answer runs the hook whose output is the request's.
func (t *turn) answer(pack, hook string) {
	if t.rejected() {
		return
	}
	output, err := t.run(pack, call{hook: hook, detail: engine.RequestTable(t.request).String()})
	if t.succeeds(err) && output != nil {
		t.output = output
	}
}

// permit asks the guards, and returns the amount as they leave it.
func (t *turn) permit(c change) (int, error) {
	for _, pack := range guardingPacks {
		if !t.watched {
			break
		}
		amount, err := judge(pack, c, *t.notes.of(pack))
		if err != nil {
			return 0, &engine.Veto{Rejection: &engine.Rejection{Code: codeOf(err)}}
		}
		if c.kind == engine.GuardDamage {
			c.amount = max(amount.Or(c.amount), 0)
		}
	}
	return c.amount, nil
}

func (t *turn) permitOpen(id string, agent engine.Agent) error {
	_, err := t.permit(change{kind: engine.GuardOpen, Agent: agent, id: id, at: t.chests[id].Cell})
	return err
}

// vetoed notes a guard that broke under a hook, for the end of the request's events.
func (s script) vetoed(err error) error {
	if codeOf(err) == engine.ScriptError {
		s.guardBroke = true
	}
	return err
}

func (s script) own(agent engine.Agent) engine.Agent {
	if agent.Cause == "" {
		agent.Cause = s.pack
	}
	return agent
}

func (s script) audit(_ string, deed func() error) { _ = deed() }

func (s script) Random() float64 { return s.draw() }

func (s script) Emit(event engine.Table) {
	s.announce(engine.Event{Name: string(event.Field("event").(engine.String)), Data: event.With("event", nil), Pack: s.pack})
}

func (s script) Call(name string, args ...engine.Value) (result engine.Value, err error) {
	pack, known := map[string]string{"game:help": "game", "farm:help": "farm", "law:help": "law"}[name]
	if !known {
		return nil, refusal(engine.UnknownExport)
	}
	err = s.attempt(func() error {
		result, err = behave(script{s.turn, pack, s.tending}, call{hook: "export", entity: string(args[0].(engine.String))})
		return err
	})
	return result, err
}

func (s script) Enqueue(request engine.Request) error {
	s.queue = append(s.queue, waiting{request: request, followUp: true})
	return nil
}

func (s script) block(at engine.Position) string { return s.blocks[cellOf(at)] }

func (s script) now() int64 { return s.ticks }

func (s script) survey() survey {
	v := survey{width: s.width, height: s.height}
	for _, e := range s.everyone() {
		if e.IsPlayer {
			v.players = append(v.players, e.ID)
		} else {
			v.others = append(v.others, e.ID)
		}
	}
	slices.Sort(v.players)
	for id := range s.chests {
		v.chests = append(v.chests, id)
	}
	slices.SortFunc(v.chests, func(a, b string) int { return readingOrder(s.chests[a].Cell, s.chests[b].Cell) })
	return v
}
