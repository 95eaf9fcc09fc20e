package simulation_test

import (
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A verdict is what the model expects of one request.
type verdict struct {
	waiting
	codes  []engine.Code // every rejection that applies; the engine may report any one of them
	events []engine.Event
	output any
}

func passesPause(r engine.Request) bool { return r.Type() == "join" || r.Type() == "inspect" }

// next returns the place in the queue of the request whose turn it is, or -1.
func (w *world) next() int {
	return slices.IndexFunc(w.queue, func(q waiting) bool { return !w.paused() || passesPause(q.request) })
}

// processNext handles one request.
func (w *world) processNext() verdict {
	i := w.next()
	t := turn{verdict: verdict{waiting: w.queue[i]}}
	w.queue = slices.Delete(w.queue, i, i+1)
	t.world = w.copy()
	t.process()
	if t.rejected() {
		return verdict{waiting: t.waiting, codes: t.codes}
	}
	*w = *t.world
	return t.verdict
}

// A turn is one request at work on a copy of the world. It carries on after a broken rule where it can,
// to find every rejection that applies.
type turn struct {
	*world
	verdict
	line       []pending
	dying      string // whose death this is
	guardBroke bool
}

func (t *turn) process() {
	die, isDie := t.request.(engine.Die)
	target := t.entity(die.Target)
	if isDie && target != nil && (!target.dead() || t.isFall) {
		t.dying = die.Target
	}
	unstoppable := t.dying != "" || t.request.Type() == "tick"
	t.runAround("before", beforeHooks, unstoppable)
	if t.rejected() {
		return
	}
	t.handle()
	if unstoppable {
		t.runLineAlone()
		t.runAround("after", afterHooks, true)
		t.runLineAlone()
	} else if !t.rejected() {
		t.succeeds(t.runLine())
		t.runAround("after", afterHooks, false)
	}
	if t.guardBroke {
		t.events = append(t.events, engine.Event{Name: "script_error", Failure: &engine.Rejection{Code: engine.ScriptError}})
	}
}

func (t *turn) handle() {
	switch r := t.request.(type) {
	case engine.Tick:
		t.tick()
	case engine.Join:
		t.join(r)
	case engine.Leave:
		t.leave(r)
	case engine.Spawn:
		t.spawnMob(r)
	case engine.Die:
		t.die(r)
	case engine.Move:
		t.move(r)
	case engine.Hit:
		t.hit(r)
	case engine.AddEffect:
		t.addEffect(r)
	case engine.Mine:
		t.mine(r)
	case engine.Place:
		t.place(r)
	case engine.Drop:
		t.drop(r)
	case engine.PickUp:
		t.pickUp(r)
	case engine.Store:
		t.store(r)
	case engine.Loot:
		t.loot(r)
	case engine.Craft:
		t.craft(r)
	case engine.Consume:
		t.consume(r)
	case engine.Use:
		t.use(r)
	case engine.Enchant:
		t.enchant(r)
	case engine.Inspect:
		t.inspect(r)
	case engine.Interact:
		t.interact(r)
	case engine.Say:
		t.say(r)
	case engine.Grant:
		t.setRole(r.Target, r.Role, true)
	case engine.Revoke:
		t.setRole(r.Target, r.Role, false)
	case engine.Custom:
		t.custom(r)
	default:
		panic(fmt.Sprintf("the model has no rule for %T", r))
	}
}

// need notes a rejection unless the rule holds, and reports whether it does.
func (t *turn) need(rule bool, code engine.Code) bool {
	if !rule {
		t.codes = append(t.codes, code)
	}
	return rule
}

func (t *turn) succeeds(err error) bool { return t.need(err == nil, codeOf(err)) }

func (t *turn) rejected() bool { return len(t.codes) > 0 }

func (t *turn) emit(name string, actor *entity, item string, amount int, at engine.Position) {
	t.announce(engine.Event{Name: name, Actor: actor.ID, Item: item, Amount: amount, At: engine.Some(at)})
}

// living returns nil only if there is no such entity.
func (t *turn) living(id string) *entity {
	e := t.entity(id)
	if t.need(e != nil, engine.UnknownEntity) {
		t.need(!e.dead(), engine.Dead)
	}
	return e
}

func (t *turn) player(id string) *entity {
	if e := t.living(id); e != nil && t.need(e.IsPlayer, engine.UnknownEntity) {
		return e
	}
	return nil
}

func (t *turn) needFreeID(id string) {
	_, isChest := t.chests[id]
	_, isGearSlot := gearKinds[id]
	t.need(id != "", engine.BadRequest)
	t.need(t.entity(id) == nil && t.absent[id] == nil && !isChest && !isGearSlot && id != "inventory", engine.DuplicateID)
}

func (t *turn) needStandable(at engine.Position) {
	t.need(t.contains(at), engine.OutOfBounds)
	t.need(!isSolid(t.blocks[cellOf(at)]), engine.Blocked)
}

func (t *turn) modifier(effect string, value engine.Optional[float64]) modifier {
	_, known := effects[effect]
	t.need(known, engine.UnknownEffect)
	return modifier{effect, value.Or(1)}
}
