package engine

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// The fields that belong to whoever carries a request. They never reach its handler.
const (
	repeatField = "repeat"
	expectField = "expect"
	idField     = "request_id"
)

// An Envelope is a request as it travels, in a batch or over a network: a JSON object that has been read
// without any rules. [GameRules.OpenEnvelope] gives the request in it. An Envelope may be read into again
// and again, which reuses its memory. It must not be copied.
type Envelope struct {
	Repeat int    // how often to send the request: its "repeat", or 1
	ID     string // its "request_id", if it has one; the number 7 and the string "7" are the same
	Expect []byte // the JSON of its "expect", or nil

	tree              rawjson.Tree
	root, kind, actor rawjson.Value
	hasOwnFields      bool
	addedKey          rawjson.Value // the name of the actor, if FillActor has added one
}

// EnvelopeOf returns the envelope of a request that is a table. The error is a [*ParseError].
func EnvelopeOf(request Table) (*Envelope, error) {
	if err := request.checkSavable(); err != nil {
		return nil, &ParseError{Message: err.Error()}
	}
	e := new(Envelope)
	return e, e.UnmarshalJSON(request.AsObject().appendJSON(nil))
}

// UnmarshalJSON implements json.Unmarshaler. The error is a [*ParseError].
func (e *Envelope) UnmarshalJSON(text []byte) error { return e.take(e.tree.Parse(text, MaxValueDepth)) }

// ReadNext is UnmarshalJSON for the next value of a stream, whose bytes it walks once. Input gets the offset
// at which the value ends, and returns the stream's text up to there, from no later than the value's start.
// The error is that of the decoder's reader, or a [*ParseError] whose offset counts from the start of the stream.
func (e *Envelope) ReadNext(decoder *jsontext.Decoder, input func(end int) []byte) error {
	return e.take(e.tree.Read(decoder, input, MaxValueDepth))
}

func (e *Envelope) take(root rawjson.Value, err error) error {
	e.Repeat = 1
	e.ID = ""
	e.Expect = nil
	e.root = root
	e.kind = rawjson.Value{}
	e.actor = rawjson.Value{}
	e.addedKey = rawjson.Value{}
	e.hasOwnFields = false
	if err != nil {
		return asParseError(err)
	}
	if root.Kind() != rawjson.Object {
		return &ParseError{root.Offset(), `expected an object such as {"type": ...}, found ` + root.Describe()}
	}
	for key, value := range root.Members() {
		switch name := key.Text(); {
		case isNamed(name, "type"):
			e.kind = value
		case isNamed(name, "actor"):
			e.actor = cmp.Or(e.actor, value) // opening the envelope refuses a second
		case isOwnField(name):
			err = e.takeOwn(name, value)
		}
		if err != nil {
			return &ParseError{value.Offset(), err.Error()}
		}
	}
	return nil
}

func isOwnField(name []byte) bool {
	return isNamed(name, repeatField) || isNamed(name, expectField) || isNamed(name, idField)
}

func (e *Envelope) takeOwn(name []byte, value rawjson.Value) (err error) {
	e.hasOwnFields = true
	switch {
	case isNamed(name, expectField):
		e.Expect = value.AppendJSON(nil)
	case isNamed(name, repeatField):
		e.Repeat, err = readRepeat(value)
	default:
		e.ID, err = readRequestID(value)
	}
	return err
}

// isNamed reports whether a member has a name, in any letter case.
func isNamed(member []byte, name string) bool {
	return len(member) == len(name) && (string(member) == name || bytes.EqualFold(member, []byte(name)))
}

func readRepeat(raw rawjson.Value) (int, error) {
	var times int64
	if raw.Kind() == rawjson.Number {
		times, _ = raw.Whole() // 0 if it is not one
	}
	if times < 1 || times > MaxRepeat {
		return 0, fmt.Errorf("%q must be a whole number from 1 to %d, not %s", repeatField, MaxRepeat, raw.Describe())
	}
	return int(times), nil
}

func readRequestID(raw rawjson.Value) (string, error) {
	var id []byte
	switch raw.Kind() {
	case rawjson.String:
		id = raw.Text()
	case rawjson.Number:
		id = raw.Literal()
	}
	if len(id) == 0 || len(id) > MaxRequestID {
		return "", fmt.Errorf("%q must be a number, or a string of 1 to %d bytes", idField, MaxRequestID)
	}
	return string(id), nil
}

// Type returns the request's type as it was written, or "" if that is no string.
func (e *Envelope) Type() string {
	if !e.kind.Exists() || e.kind.Kind() != rawjson.String {
		return ""
	}
	return string(e.kind.Text())
}

// Actor returns the request's actor, if it has that field. The error is a [*ParseError] if that is no string.
func (e *Envelope) Actor() (Optional[string], error) {
	switch {
	case !e.actor.Exists():
		return Optional[string]{}, nil
	case e.actor.Kind() != rawjson.String:
		return Optional[string]{}, &ParseError{e.actor.Offset(), `"actor" must be a string, not ` + e.actor.Describe()}
	}
	return Some(string(e.actor.Text())), nil
}

// FillActor names the actor of a request that takes one and names none, and reports whether it did.
func (e *Envelope) FillActor(rules *GameRules, id string) bool {
	if e.actor.Exists() || !rules.takesActor(e.Type()) {
		return false
	}
	e.actor = e.tree.NewString(id)
	e.addedKey = e.tree.NewString("actor")
	return true
}

// AppendRequest appends the request alone, on one line, for [GameRules.ParseRequest] to read again.
func (e *Envelope) AppendRequest(b []byte) []byte {
	b = append(b, '{')
	for key, value := range e.root.Members() {
		if !isOwnField(key.Text()) {
			b = rawjson.AppendMember(b, key, value)
		}
	}
	if e.addedKey.Exists() {
		b = rawjson.AppendMember(b, e.addedKey, e.actor)
	}
	return rawjson.Close(b, '}')
}

// OpenEnvelope returns the request in an envelope, or the error that [GameRules.ParseRequest] would.
func (r *GameRules) OpenEnvelope(e *Envelope) (Request, error) {
	if !e.root.Exists() {
		return nil, &ParseError{Message: "the envelope is empty"}
	}
	c := newCodec()
	defer c.release()
	c.enter("", e.root)
	if e.addedKey.Exists() {
		c.addMember(e.addedKey, e.actor)
	}
	return r.decodeRequest(c, func() {
		if !e.hasOwnFields {
			c.asked = append(c.asked, repeatField, expectField, idField)
			return
		}
		c.take(repeatField)
		c.take(expectField)
		c.take(idField)
	})
}
