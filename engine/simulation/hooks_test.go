package simulation_test

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"github.com/sandboxctl/sandboxctl/engine"
)

// The packs' hooks are written once, against powers, and run on the engine and on the model. Each does a few
// things at random, and emits what it was called with and what every call returned. So the results show any difference.

// powers are what a hook can do. The exported methods are those of engine.Tx.
type powers interface {
	Random() float64
	Emit(event engine.Table)
	Say(playerID, text string) error
	Call(name string, args ...engine.Value) (engine.Value, error)
	Enqueue(request engine.Request) error
	After(ticks int64, request engine.Request) error
	AfterNamed(ticks int64, request engine.Request, name string) error
	Cancel(name string) bool

	SetBlockBy(at engine.Position, item string, agent engine.Agent) (string, error)
	Fill(from, to engine.Position, item string, agent engine.Agent) (int, error)
	SwapBlock(at engine.Position, item string, agent engine.Agent) error
	MoveBlock(from, to engine.Position, agent engine.Agent) error
	BreakBlock(at engine.Position, agent engine.Agent) error
	Find(from, to engine.Position, itemOrTag string) ([]engine.Cell, error)
	Path(from, to engine.Position, limit int) ([]engine.Cell, bool, error)
	Sight(from, to engine.Position) (bool, error)

	SetSlot(container engine.Container, index int, spec engine.StackSpec) error
	CountIn(container engine.Container, itemOrTag string) (int, error)
	GiveTo(container engine.Container, spec engine.StackSpec) (int, error)
	TakeFrom(container engine.Container, itemOrTag string, count int) (bool, error)
	Transfer(from, to engine.Container, options engine.TransferOptions) (int, error)

	Near(at engine.Position, radius float64) []string
	Spawn(mob, id string, at engine.Position) (string, error)
	Remove(id string) (bool, error)
	Teleport(id string, at engine.Position) error
	DamageBy(id string, amount int, agent engine.Agent) (bool, error)
	Heal(id string, amount int) (int, error)
	AddEffect(id, effect string, duration engine.Duration, value float64) error
	RemoveEffect(id, effect string, value engine.Optional[float64]) (bool, error)
	Adjust(playerID, gauge string, amount float64) (int, error)
	Spend(playerID, gauge string, amount float64) (bool, error)

	slot(container engine.Container, index int) (stack, error)
	// copySlot writes what the pack can read of one slot to another.
	copySlot(from engine.Container, fromIndex int, to engine.Container, toIndex int) error
	// note returns the one number that the pack keeps on a thing. 0 is none.
	note(on thing) (int, error)
	setNote(on thing, note int) error
	setTimer(on thing, ticks int64) error
	hasRole(id, role string) bool

	now() int64
	survey() survey
	block(at engine.Position) string
	// status returns an entity's place and HP, or "" if it is not in the world.
	status(id string) string
	// audit runs a deed, and lets the engine's side check what it changed.
	audit(name string, deed func() error)
}

// A thing is a stack in a container, or else a block, or else whatever has the ID. The zero thing is the pack.
type thing struct {
	in    engine.Optional[engine.Container]
	index int
	at    engine.Optional[engine.Position]
	id    string
}

// A survey is what a hook chooses its arguments from.
type survey struct {
	width, height   int
	players, others []string // all players by ID, and the mobs by arrival
	chests          []string // in reading order
}

// A call is what a hook is told.
type call struct {
	hook         string
	at, neighbor engine.Cell
	entity       string
	note         int    // from a block that has gone
	detail       string // of an event or a request
}

func (c call) isAboutABlock() bool { return c.at != engine.Cell{} }

func refusal(code engine.Code) error { return &engine.Rejection{Code: code, Message: string(code)} }

// codeOf takes a hook's or a call's error.
func codeOf(err error) engine.Code {
	rejection, isRejection := errors.AsType[*engine.Rejection](err)
	switch {
	case isRejection:
		return rejection.Code
	case err != nil:
		return engine.ScriptError
	}
	return ""
}

func trace(p powers, values ...any) {
	p.Emit(engine.Table{}.With("event", engine.String("trace")).With("text", engine.String(fmt.Sprintf("%v", values))))
}

// behave is every hook. Those that a change sets off mostly do nothing, so that cascades end.
func behave(p powers, c call) (engine.Value, error) {
	// A failure also rolls back the draw, so without the rest the next hook would fail in the same way.
	seed := rand.NewPCG(uint64(p.Random()*(1<<53)), hashOf(c, p.now()))
	a := actor{powers: p, call: c, random: rand.New(seed)}
	trace(p, c, p.status(c.entity))
	deeds, failsOneIn := 0, 60
	switch {
	case c.hook == "request" || c.hook == "on_interact":
		deeds, failsOneIn = 2+a.random.IntN(7), 12
	case c.hook == "export":
		deeds, failsOneIn = 1+a.random.IntN(4), 3
	case c.hook == "on_timer":
		deeds, failsOneIn = a.random.IntN(3), 12
	case a.oneIn(4):
		deeds, failsOneIn = 1+a.random.IntN(2), 10
	}
	for range deeds {
		err := a.act()
		if err != nil && a.oneIn(15) {
			return nil, err
		}
	}
	switch {
	case a.oneIn(failsOneIn):
		return nil, pick(a.random, refusal(engine.Refused), errors.New("a slip"))
	case a.oneIn(8):
		return nil, nil
	}
	return engine.Number(1 + a.random.IntN(12)), nil
}

func hashOf(values ...any) uint64 {
	sum := fnv.New64a()
	sum.Write(fmt.Append(nil, values...))
	return sum.Sum64()
}

// A change is an engine.Change that names items by ID.
type change struct {
	kind string
	engine.Agent
	at       engine.Cell
	from, to string
	id       string
	amount   int
}

// What the guard of the pack "law" never allows.
const (
	wardedColumn = 0
	wardedPlayer = "player2"
	warded       = engine.Code("warded")
)

var guardingPacks = []string{"game", "law"}

// judge is every guard. Besides the wards it goes by a hash of all that it is told, so that a wrong field shows.
func judge(pack string, c change, note int) (amount engine.Optional[int], err error) {
	if pack == "law" && (c.id == wardedPlayer || (c.kind != engine.GuardDamage && c.at.X == wardedColumn)) {
		return amount, refusal(warded)
	}
	switch roll := hashOf(pack, c, note) % 41; {
	case roll == 0:
		return amount, errors.New("a slip")
	case roll < 3:
		return amount, refusal(engine.Refused)
	case roll < 12:
		return engine.Some(c.amount + int(roll) - 7), nil
	}
	return amount, nil
}

// The hooks around requests, and the listeners, each in the order in which they run.
type subscription struct{ pack, name string }

var (
	beforeHooks = []subscription{{"law", "die"}, {"law", "mine"}}
	afterHooks  = []subscription{{"game", "die"}, {"law", "tick"}, {"law", "place"}}
	listeners   = []subscription{
		{"game", "damage"}, {"law", "damage"}, {"law", "death"}, {"game", "stored"}, {"law", "placed"}, {"law", "mined"}, {"game", "said"},
		{"law", "effect_expired"}, {"game", "dropped"}, {"law", "script_error"}, {"game", "rang"}, {"law", "rang"},
	}
	// requestPacks says whose each request is. A "decree" takes the role "mayor".
	requestPacks = map[string]string{"meddle": "game", "till": "farm", "decree": "law"}
)

// heard returns what a listener is told.
func heard(event engine.Event) call {
	return call{hook: "listener", entity: event.Target, detail: eventText(event)}
}

// eventText leaves out the wording of a failure.
func eventText(event engine.Event) string {
	if event.Failure != nil {
		event.Failure = &engine.Rejection{Code: event.Failure.Code}
	}
	return event.Pack + string(event.AppendJSON(nil))
}
