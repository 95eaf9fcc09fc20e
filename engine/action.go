package engine

import (
	"slices"
	"strings"
)

// An Action is a request with a field, such as "best_tool", that makes it stand for several plain requests: its steps.
// They run in one draft, each with its usual hooks, so no hook ever gets an Action. Actions come from
// [GameRules.ParseRequest] and its kin; the zero Action is not usable.
type Action struct {
	def    *actionDef
	plain  Request
	extras Table // the fields that the plain request does not have
}

// An actionDef is what one type of request can do beyond its plain form.
type actionDef struct {
	kind   string
	fields []FieldDef
	run    func(h *hands) (Value, error)
	// coined says that the first field's name is one that no pack would have chosen. It is then the
	// engine's even if a pack has replaced the request with one that takes any fields.
	coined bool
}

var actionDefs = map[string]*actionDef{}

// The table is filled here because its functions lead back to it.
func init() {
	for kind, run := range map[string]func(*hands) (Value, error){
		"consume": (*hands).consume,
		"craft":   (*hands).craft,
		"drop":    (*hands).drop,
		"hit":     (*hands).hit,
		"loot":    (*hands).loot,
		"mine":    (*hands).mine,
		"move":    (*hands).step,
		"pick_up": (*hands).gather,
		"store":   (*hands).store,
	} {
		actionDefs[kind] = &actionDef{kind, actionFields[kind], run, slices.Contains(coinedActions, kind)}
	}
}

func extraField(name, kind string) FieldDef { return FieldDef{Name: name, Type: kind, Optional: true} }

var actionFields = map[string][]FieldDef{
	"consume": {extraField("index", "integer"), extraField("to_heal", "boolean")},
	"craft":   {extraField("put_away", "boolean")},
	"drop":    {extraField("index", "integer"), extraField("container", "string")},
	"hit":     {extraField("best_tool", "boolean")},
	"loot":    {extraField("to", "string"), extraField("all", "boolean")},
	"mine":    {extraField("best_tool", "boolean")},
	"move":    {extraField("one_cell", "boolean")},
	"pick_up": {extraField("all", "boolean")},
	"store":   {extraField("merge", "boolean")},
}

var coinedActions = []string{"craft", "hit", "mine", "move", "store"}

// Type returns the type of the plain request, in lower case.
func (a Action) Type() string { return a.def.kind }

// Plain returns the request without the fields that make it an action.
func (a Action) Plain() Request { return a.plain }

func (a Action) fields(c *codec) Request {
	a.plain.fields(c)
	c.bytes += a.extras.memory()
	for name, value := range a.extras.strings.All() {
		c.put(name, value)
	}
	return nil
}

func (a Action) handle(tx *Tx) (Value, error) {
	if !tx.world.config.revision.hasActions() {
		return nil, reject(BadRequest, "under revision %d of the rules, %s has no such field", tx.Revision(), a.def.kind)
	}
	h := &hands{tx: tx, action: a, given: RequestTable(a)}
	h.actor = h.text("actor")
	if !tx.world.present.Has(h.actor) {
		return tx.run(a.plain) // a mob has no hands, and anybody else is rejected as usual
	}
	return a.def.run(h)
}

// actionOf returns what requests of a type can do beyond their plain form, or nil.
func (r *GameRules) actionOf(kind string) *actionDef {
	if r.asGiven != nil {
		return nil
	}
	return actionDefs[strings.ToLower(kind)]
}

// coinedField returns the one name that a pack's request which takes any fields must leave to the engine, or "".
func (r *GameRules) coinedField(kind string) string {
	def := r.actionOf(kind)
	if def == nil || !def.coined {
		return ""
	}
	return def.fields[0].Name
}

// decodeAction takes from the open object those fields of an action that the plain request has left. If there are
// none, or they are all false, it returns that request.
func (r *GameRules) decodeAction(c *codec, plain Request) Request {
	def := r.actionOf(plain.Type())
	if def == nil {
		return plain
	}
	var extras Table
	for _, field := range def.fields {
		if c.isTaken(field.Name) {
			continue
		}
		raw := c.take(field.Name)
		if !raw.Exists() {
			continue
		}
		value := field.decode(c, field.Name, raw)
		if value != Bool(false) {
			extras = extras.With(field.Name, value)
		}
	}
	if extras.Size() == 0 {
		return plain
	}
	return Action{def, plain, extras}
}
