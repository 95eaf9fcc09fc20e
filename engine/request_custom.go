package engine

import (
	"slices"
	"strings"
	"unicode"
)

// Custom is a request of a type that a [RequestDef] defines.
type Custom struct {
	Name   string
	Fields Table // all but "type"
}

// Type returns Name.
func (r Custom) Type() string { return r.Name }

func (r Custom) fields(c *codec) Request {
	c.checkText("type", r.Name)
	if err := r.Fields.checkSavable(); err != nil {
		c.refuse("%v", err)
	}
	if c.purpose == encoding {
		c.table = r.Fields
	}
	return decoded(c, r)
}

func (r Custom) handle(tx *Tx) (Value, error) {
	return tx.call(tx.world.config.rules.requests[strings.ToLower(r.Name)].Handle, Call{Request: r})
}

// RequestDef defines a type of request. It takes the place of a built-in type of that name, except
// tick, die, join, leave and inspect.
type RequestDef struct {
	Type     string
	Handle   Hook // gets the Call's Request, a Custom, and returns the output
	Operator bool // players may not send it over a network
	Help     string
	// OpensBuiltIn lets players send a replacement for a built-in request of the operator's. Otherwise it stays theirs.
	OpensBuiltIn bool

	// If given, the request may have only these fields, and "actor". Otherwise it may have any.
	Fields Optional[[]FieldDef]

	Role string // that the request's actor must have, if it names one, whoever sends it
	// Command, if given, lets a player type the request as "/type value …", with the values of these fields in order.
	Command Optional[[]string]

	all []FieldDef // what allFields returned, once the rules have the definition
}

// The types that the engine relies on, and "create", which is how packs name [PackDef.Create].
var reservedTypes = []string{"create", "die", "inspect", "join", "leave", "tick"}

// Request returns the definition of a pack's request type, named in any letter case, and whether there is one.
func (r *GameRules) Request(name string) (RequestDef, bool) {
	def := r.requests[strings.ToLower(name)]
	if def == nil {
		return RequestDef{}, false
	}
	return def.clone(), true
}

func (d RequestDef) clone() RequestDef {
	d.all = nil
	d.Fields.value = cloneFields(d.Fields.value)
	d.Command.value = slices.Clone(d.Command.value)
	return d
}

func (r *GameRules) addRequest(def RequestDef, report reporter) {
	key := strings.ToLower(def.Type)
	switch {
	case checkLabel("", key) != nil || strings.ContainsFunc(key, unicode.IsControl):
		report.errorf("the type %q must be text without control characters, and not empty", def.Type)
	case slices.Contains(reservedTypes, key):
		report.errorf("the request %q is the engine's own, and cannot be replaced; use a before or on hook", key)
	case r.requests[key] != nil:
		report.errorf("request %q is defined twice", def.Type)
	case !def.Handle.exists():
		report.at("handle").errorf("the request has no handler")
	}
	checkFieldDefs(def.Fields.value, 0, report.at("fields"))
	def.checkCommand(report.at("command"))
	if def.Role != "" {
		report.ok(checkRole(def.Role), "role")
	}
	if replaced := builtInDefs[key]; firstBuiltIn[key] != nil && replaced.Operator && !def.OpensBuiltIn {
		def.Operator = true
	}
	def = def.clone()
	def.all = def.allFields()
	r.requests[key] = &def
}

// conform returns a request as the rules define its type. It differs if the request was written in Go,
// or waited in a save that has since moved to other rules, or is built in only from a later revision.
func (w *WorldState) conform(key string, request Request) Request {
	r := w.config.rules
	custom, isCustom := request.(Custom)
	_, isInvalid := request.(invalid)
	def := r.requests[key]
	isBuiltIn := def == nil && !isCustom && (w.config.revision.hasModding() || r.builtIn[key] != nil)
	if isInvalid || isBuiltIn || (isCustom && def != nil && def.fits(custom)) {
		return request
	}
	if _, known := r.blankRequest([]byte(key)); !known {
		return newInvalid(request.Type(), r.unknownRequest(request.Type()))
	}
	conformed, err := w.RequestFromTable(RequestTable(request))
	if err != nil {
		return newInvalid(request.Type(), reject(BadRequest, "%v", err))
	}
	return conformed
}
