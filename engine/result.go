package engine

import (
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// A Result is what came of one request. It shares nothing that can be changed with any state.
type Result struct {
	Request   Request // nil if no request could be handled
	Origin    Origin
	FollowUp  bool       // another request caused this one
	Rejection *Rejection // nil on success
	Output    Value      // what the request returns, if anything
	Events    []Event
}

// Handled reports whether a request was taken from the queue.
func (r Result) Handled() bool { return r.Request != nil }

// OK reports whether a request was handled and succeeded.
func (r Result) OK() bool { return r.Handled() && r.Rejection == nil }

// Code returns the rejection's code, or "" if there is none.
func (r Result) Code() Code {
	if r.Rejection == nil {
		return ""
	}
	return r.Rejection.Code
}

// Bytes returns roughly how much memory the result takes, without its request.
func (r Result) Bytes() int64 {
	const resultBytes, eventBytes = 96, 176
	output, _ := measureEntry(0, r.Output)
	bytes := resultBytes + output + r.Rejection.bytes()
	for i := range r.Events {
		e := &r.Events[i]
		text := len(e.Name) + len(e.Actor) + len(e.Target) + len(e.Item) + len(e.Effect)
		bytes += eventBytes + int64(text) + e.Failure.bytes() + e.Data.Bytes()
	}
	return bytes
}

func (r *Rejection) bytes() int64 {
	const rejectionBytes = 80
	if r == nil {
		return 0
	}
	return rejectionBytes + int64(len(r.Message)+len(r.Traceback))
}

// The names of the engine's events, with the fields that each has.
const (
	EventDamage        = "damage"         // Target, Amount
	EventHeal          = "heal"           // Target, Amount
	EventDeath         = "death"          // Target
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
	EventScriptFailed  = "script_error"   // Failure, and Target if it concerns an entity
)

// An Event is something that happened during a request. Fields that do not apply are zero.
type Event struct {
	Name          string
	Actor, Target string
	Item, Effect  string
	Amount        int
	Failure       *Rejection // of a script that was passed over, because time and death cannot be refused
	Data          Table      // the fields of an event from a hook, but for its name
}

// AppendJSON appends the result as one JSON object. The origin's file is left out if it is empty.
func (r Result) AppendJSON(b []byte) []byte {
	b = appendText(append(b, '{'), `"file":`, r.Origin.File)
	b = append(strconv.AppendInt(append(b, `"line":`...), int64(r.Origin.Line), 10), ',')
	if r.Handled() {
		b = appendText(b, `"type":`, r.Request.Type())
	}
	b = append(strconv.AppendBool(append(b, `"ok":`...), r.OK()), ',')
	if r.FollowUp {
		b = append(b, `"follow_up":true,`...)
	}
	b = r.Rejection.appendMembers(b)
	if r.Output != nil {
		b = append(r.Output.appendJSON(append(b, `"output":`...)), ',')
	}
	if len(r.Events) > 0 {
		b = append(b, `"events":[`...)
		for _, event := range r.Events {
			b = append(event.AppendJSON(b), ',')
		}
		b = rawjson.Close(b, ']')
	}
	return rawjson.Close(b, '}')
}

// MarshalJSON implements json.Marshaler.
func (r Result) MarshalJSON() ([]byte, error) { return r.AppendJSON(nil), nil }

// AppendJSON appends the event as one JSON object.
func (e Event) AppendJSON(b []byte) []byte {
	b = appendText(append(b, '{'), `"event":`, e.Name)
	b = appendText(appendText(b, `"actor":`, e.Actor), `"target":`, e.Target)
	b = appendText(appendText(b, `"item":`, e.Item), `"effect":`, e.Effect)
	if e.Amount != 0 {
		b = append(strconv.AppendInt(append(b, `"amount":`...), int64(e.Amount), 10), ',')
	}
	return rawjson.Close(e.Data.appendMembers(e.Failure.appendMembers(b)), '}')
}

// MarshalJSON implements json.Marshaler.
func (e Event) MarshalJSON() ([]byte, error) { return e.AppendJSON(nil), nil }

func (r *Rejection) appendMembers(b []byte) []byte {
	if r == nil {
		return b
	}
	b = appendText(appendText(b, `"code":`, string(r.Code)), `"error":`, r.Message)
	return appendText(b, `"traceback":`, r.Traceback)
}

// appendText appends a member and its comma, unless its text is empty.
func appendText(b []byte, key, text string) []byte {
	if text == "" {
		return b
	}
	return append(rawjson.AppendString(append(b, key...), text), ',')
}
