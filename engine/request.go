package engine

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A Request is one thing asked of a world: a value of one of this package's request types, such as
// [Move] or [Craft], or a [Custom] one of a type that a pack defines.
// [GameRules.ParseRequest] makes them from JSON.
type Request interface {
	// Type returns the request's name in JSON, such as "add_effect".
	Type() string

	// fields passes each field to c, and returns the request that c has decoded, if it is decoding.
	fields(c *codec) Request
	// handle changes tx's draft, and returns the output. After an error the draft is dropped.
	handle(tx *Tx) (Value, error)
}

// builtIn declares each of the engine's own requests, in order of type. Its fields come from its fields method.
var builtIn = []struct {
	blank Request
	def   RequestDef
}{
	{AddEffect{}, RequestDef{Operator: true, Help: `Give a player or a mob an effect, for some ticks, "till_death" or "permanent"`}},
	{Consume{}, RequestDef{Help: "Use up one consumable from the cursor"}},
	{Craft{}, RequestDef{Help: "Turn a recipe's inputs from the inventory into its output on the cursor"}},
	{Die{}, RequestDef{Operator: true, Help: "Remove a mob and leave its drops, or send a player to their respawn position"}},
	{Drop{}, RequestDef{Help: "Put the cursor's stack on the ground"}},
	{Enchant{}, RequestDef{Operator: true, Help: "Add a lasting effect to the gear on a player's cursor"}},
	{Grant{}, RequestDef{Operator: true, Help: "Give a player a role"}},
	{Hit{}, RequestDef{Help: "Attack a player or a mob within reach"}},
	{Inspect{}, RequestDef{Help: "Describe an entity, a chest, a cell, a pack's data, a player's view or the world"}},
	{Interact{}, RequestDef{Help: "Run the on_interact hook of a block or a mob within reach"}},
	{Join{}, RequestDef{Help: "Bring a player into the world, or back; the fields after actor are for the operator"}},
	{Leave{}, RequestDef{Help: "Take a player out of the world, which keeps their record"}},
	{Loot{}, RequestDef{Help: "Move the stack in a container's slot to the empty cursor"}},
	{Mine{}, RequestDef{Help: "Move a block within reach, or its drops, into the inventory"}},
	{Move{}, RequestDef{Help: "Go to an empty cell no farther away than the actor's speed"}},
	{PickUp{}, RequestDef{Help: "Move the top stack of a pile on the ground to the empty cursor"}},
	{Place{}, RequestDef{Help: "Fill an empty cell within reach with a block from the cursor"}},
	{Revoke{}, RequestDef{Operator: true, Help: "Take a role from a player"}},
	{Say{}, RequestDef{Help: "Say something to everybody, or to one player"}},
	{Spawn{}, RequestDef{Operator: true, Help: "Make a mob"}},
	{Store{}, RequestDef{Help: "Add the cursor's stack to a container, or swap it with one slot"}},
	{Tick{}, RequestDef{Operator: true, Help: "Advance time by one tick"}},
	{Use{}, RequestDef{Help: "Run the on_use hook of the item on the cursor"}},
}

var builtInByType, builtInDefs = indexBuiltIn()

// firstBuiltIn is the requests of the first release. A pack written for it may have its own of any other
// type, which replaces the built-in one and takes nothing from it.
var firstBuiltIn = func() map[string]Request {
	first := maps.Clone(builtInByType)
	for _, later := range []Request{Grant{}, Interact{}, Revoke{}, Say{}} {
		delete(first, later.Type())
	}
	return first
}()

func indexBuiltIn() (map[string]Request, map[string]*RequestDef) {
	blanks := map[string]Request{}
	defs := map[string]*RequestDef{}
	for _, request := range builtIn {
		c := &codec{purpose: declaring}
		request.blank.fields(c)
		def := request.def
		def.Type = request.blank.Type()
		def.Fields = Some(append(c.declared, actionFields[def.Type]...))
		blanks[def.Type] = request.blank
		defs[def.Type] = &def
	}
	return blanks, defs
}

// DescribeRequest returns the definition of any type of request, named in any letter case, and whether
// there is one. A built-in one has no Handle, and a field of it may also have the type "duration".
func (r *GameRules) DescribeRequest(name string) (RequestDef, bool) {
	def := r.requestDef(name)
	if def == nil {
		return RequestDef{}, false
	}
	return def.clone(), true
}

func (r *GameRules) requestDef(name string) *RequestDef {
	key := strings.ToLower(name)
	return cmp.Or(r.requests[key], builtInDefs[key])
}

// takesActor reports whether requests of a type may name an actor, as all of a pack's may.
func (r *GameRules) takesActor(name string) bool {
	def := r.requestDef(name)
	return def != nil && (def.Handle.exists() || def.declaresActor())
}

// IsBuiltInRequest reports whether the engine itself has a request type, named in lower case.
func IsBuiltInRequest(name string) bool { return builtInByType[name] != nil }

// RequestTypes returns the type of every request that the rules know, in order.
func (r *GameRules) RequestTypes() []string {
	var types []string
	for name := range r.builtIn {
		if r.requests[name] == nil {
			types = append(types, name)
		}
	}
	for _, def := range r.requests {
		types = append(types, def.Type)
	}
	slices.Sort(types)
	return types
}

// ownCopy returns a request that shares no writable memory with the one given.
func ownCopy(request Request) Request {
	switch value := reflect.ValueOf(request); {
	case !value.IsValid() || (value.Kind() == reflect.Pointer && value.IsNil()):
		return newInvalid("", reject(BadRequest, "the request is nil"))
	case value.Kind() == reflect.Pointer:
		return ownCopy(value.Elem().Interface().(Request))
	}
	return unshared(request)
}

// unshared is ownCopy for a request that has been accepted, and so is no pointer.
func unshared(request Request) Request {
	switch request.(type) { //nolint:gocritic,staticcheck // an assertion clears a whole Join, for every other request too
	case Join:
		return request.(Join).clone() //nolint:staticcheck // as above
	}
	return request
}

// accepted returns a caller's request as a queue may hold it. One that JSON cannot carry exactly, such
// as one with a NaN, becomes invalid here, so that it fares the same whether or not it waits in a save.
func accepted(request Request) Request {
	request = ownCopy(request)
	c := newCodec()
	c.purpose = checking
	request.fields(c)
	if c.outOfRange != nil {
		request = newInvalid(request.Type(), c.outOfRange)
	}
	c.release()
	return request
}

// invalid stands for a request that no state could accept, such as one with a number that Go cannot
// hold exactly. It is rejected at once, paused or not.
type invalid struct {
	Name      string
	Rejection Rejection
}

func newInvalid(name string, err error) invalid { return invalid{name, *asRejection(err)} }

func (r invalid) Type() string              { return r.Name }
func (r invalid) fields(*codec) Request     { return r }
func (r invalid) handle(*Tx) (Value, error) { return nil, &r.Rejection }
