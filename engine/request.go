package engine

import (
	"reflect"
	"slices"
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

// builtIn has the zero value of each built-in request, in order of type.
var builtIn = []Request{
	AddEffect{}, Consume{}, Craft{}, Die{}, Drop{}, Enchant{}, Hit{}, Inspect{}, Join{}, Leave{},
	Loot{}, Mine{}, Move{}, PickUp{}, Place{}, Spawn{}, Store{}, Tick{}, Use{},
}

var builtInByType = func() map[string]Request {
	byType := map[string]Request{}
	for _, request := range builtIn {
		byType[request.Type()] = request
	}
	return byType
}()

// IsBuiltInRequest reports whether the engine itself has a request type, named in lower case.
func IsBuiltInRequest(name string) bool { return builtInByType[name] != nil }

// RequestTypes returns the type of every request that the rules know, in order.
func (r *GameRules) RequestTypes() []string {
	var types []string
	for _, request := range builtIn {
		if r.requests[request.Type()] == nil {
			types = append(types, request.Type())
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
	if _, ok := request.(Join); ok { // taking the large value here would slow every other request
		return request.(Join).clone()
	}
	return request
}

// accepted returns a caller's request as a queue may hold it. One that JSON cannot carry exactly, such
// as one with a NaN, becomes invalid here, so that it fares the same whether or not it waits in a save.
func accepted(request Request) Request {
	request = ownCopy(request)
	c := newDecoder(nil)
	defer c.release()
	c.encoding, c.checking = true, true
	request.fields(c)
	if c.outOfRange != nil {
		return newInvalid(request.Type(), c.outOfRange)
	}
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
