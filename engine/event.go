package engine

import (
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// The names of the engine's events, with the fields that each has. All but the last two also have At.
const (
	EventDamage        = "damage"         // Target, Amount, Agent
	EventHeal          = "heal"           // Target, Amount
	EventDeath         = "death"          // Target, Agent
	EventEffectExpired = "effect_expired" // Target, Effect
	EventMined         = "mined"          // Actor, Item
	EventPlaced        = "placed"         // Actor, Item
	EventStored        = "stored"         // Actor, Item, Amount
	EventLooted        = "looted"         // Actor, Item, Amount
	EventCrafted       = "crafted"        // Actor, Item, Amount
	EventConsumed      = "consumed"       // Actor, Item
	EventDropped       = "dropped"        // Actor (a player, or a mob that died), Item, Amount
	EventPickedUp      = "picked_up"      // Actor, Item, Amount
	EventFound         = "found"          // Actor, Item, Amount: a mined block's drops
	EventUsed          = "used"           // Actor, Item
	EventSaid          = "said"           // Actor unless a hook spoke, and in Data "text" and perhaps "to"
	EventScriptFailed  = "script_error"   // Failure, and Target if it concerns an entity
)

var engineEvents = []string{
	EventDamage, EventHeal, EventDeath, EventEffectExpired, EventMined, EventPlaced, EventStored, EventLooted, EventCrafted,
	EventConsumed, EventDropped, EventPickedUp, EventFound, EventUsed, EventSaid, EventScriptFailed, EventOpenDialog,
	NoticeBlockChanged, NoticeMoved, NoticePiled,
}

// Describe returns the event as a table in the shape of its JSON.
func (e Event) Describe() Table {
	t := withText(withText(withText(e.Failure.describe(e.Data), "event", e.Name), "actor", e.Actor), "target", e.Target)
	t = withText(withText(t, "item", e.Item), "effect", e.Effect)
	if e.Agent != nil {
		t = withText(withText(t, "by", e.Agent.By), "cause", e.Agent.Cause)
	}
	if e.At.given {
		t = t.With("at", e.At.value.value())
	}
	if e.Amount != 0 {
		t = t.With("amount", Number(e.Amount))
	}
	return t
}

// An Event is something that happened during a request. Fields that do not apply are zero.
type Event struct {
	Name          string
	Actor, Target string
	Item, Effect  string
	Amount        int
	Failure       *Rejection // of a script that was passed over, because time and death cannot be refused
	Data          Table      // the fields of an event from a hook, but for its name

	At    Optional[Position] // the cell of a block, a chest or a pile, or else where the entity stands
	Agent *Agent             // of damage or a death
	Pack  string             // whose hook emitted it; it is not in the JSON
}

// Bytes returns roughly how much memory the event takes.
func (e Event) Bytes() int64 {
	const eventBytes = 232
	text := len(e.Name) + len(e.Actor) + len(e.Target) + len(e.Item) + len(e.Effect)
	if e.Agent != nil {
		text += len(e.Agent.By) + len(e.Agent.Cause)
	}
	return eventBytes + int64(text) + e.Failure.bytes() + e.Data.memory()
}

// AppendJSON appends the event as one JSON object.
func (e Event) AppendJSON(b []byte) []byte {
	b = rawjson.AppendText(append(b, '{'), `"event":`, e.Name)
	b = rawjson.AppendText(rawjson.AppendText(b, `"actor":`, e.Actor), `"target":`, e.Target)
	b = rawjson.AppendText(rawjson.AppendText(b, `"item":`, e.Item), `"effect":`, e.Effect)
	if e.Amount != 0 {
		b = append(strconv.AppendInt(append(b, `"amount":`...), int64(e.Amount), 10), ',')
	}
	if e.Agent != nil {
		b = rawjson.AppendText(rawjson.AppendText(b, `"by":`, e.Agent.By), `"cause":`, e.Agent.Cause)
	}
	if e.At.given {
		b = append(rawjson.AppendNumber(append(b, `"at":[`...), e.At.value.X), ',')
		b = append(rawjson.AppendNumber(b, e.At.value.Y), ']', ',')
	}
	return rawjson.Close(e.Data.appendMembers(e.Failure.appendMembers(b)), '}')
}

// MarshalJSON implements json.Marshaler.
func (e Event) MarshalJSON() ([]byte, error) { return e.AppendJSON(nil), nil }

// Emit adds an event to the request's result. Its name is the field "event".
func (tx *Tx) Emit(event Table) {
	name, named := event.Field("event").(String)
	if named {
		event = event.With("event", nil)
	}
	tx.emit(Event{Name: string(name), Data: event, Pack: tx.frame.pack})
}

func (tx *Tx) emit(event Event) {
	if tx.events == nil {
		tx.events = []Event{event} // most requests have one, and this is quicker than growing
	} else {
		tx.events = append(tx.events, event)
	}
	if tx.world.config.rules.listeners != nil {
		tx.announce(event)
	}
}

// reportFailures turns script failures that reject nothing into events.
func (tx *Tx) reportFailures(target string, failures ...error) {
	for _, failure := range failures {
		tx.emit(Event{Name: EventScriptFailed, Target: target, Failure: asRejection(failure)})
	}
}
