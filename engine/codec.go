package engine

import (
	"fmt"
	"slices"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A codec goes through the fields of a request. Each request lists them once, in its fields method,
// and that list serves every purpose.
type codec struct {
	purpose  purpose
	table    Table      // what has been encoded
	declared []FieldDef // what has been declared

	tree    rawjson.Tree // for text that comes without an envelope
	members []member     // of the objects that are open, outermost first
	asked   []string     // the names that those objects may have
	object  object       // the innermost
	err     *ParseError
	recent  *recentTexts

	bytes      int64 // of the text and the lists that have been checked
	outOfRange error // the first value that has the right type but cannot be held
}

type purpose uint8

const (
	decoding  purpose = iota // from JSON
	encoding                 // into a Table
	checking                 // as encoding, but only outOfRange and bytes are wanted, so no table is built
	declaring                // as a list of FieldDefs
)

// A member holds no pointer, which makes it cheap to write while the garbage collector runs.
type member struct {
	key, value rawjson.Place
	nameBytes  int
	taken      bool
}

func (c *codec) addMember(key, value rawjson.Value) {
	c.members = append(c.members, member{key: key.Place(), value: value.Place(), nameBytes: len(key.Text())})
}

// keyOf and valueOf take a member of the open object.
func (c *codec) keyOf(m *member) rawjson.Value   { return c.object.raw.At(m.key) }
func (c *codec) valueOf(m *member) rawjson.Value { return c.object.raw.At(m.value) }

// An object is a JSON object whose members are being taken.
type object struct {
	raw            rawjson.Value
	members, asked int // where its part of each list in the codec starts
	missing        string
}

var codecs = sync.Pool{New: func() any { return &codec{recent: new(recentTexts)} }}

// newCodec returns a codec for decoding, with the memory of one that was released.
func newCodec() *codec {
	c := codecs.Get().(*codec)
	// Only what the last use may have left is reset, since writing the whole codec slows every request.
	c.purpose = decoding
	c.members = c.members[:0]
	c.asked = c.asked[:0]
	c.err = nil
	c.bytes = 0
	c.outOfRange = nil
	return c
}

func (c *codec) release() { codecs.Put(c) }

// fail records the first fault. Decoding goes on with zero values, so that no step needs to check.
func (c *codec) fail(at rawjson.Value, format string, args ...any) {
	if c.err == nil {
		c.err = &ParseError{Offset: at.Offset(), Message: fmt.Sprintf(format, args...)}
	}
}

func (c *codec) refuse(format string, args ...any) {
	if c.outOfRange == nil {
		c.outOfRange = reject(BadRequest, format, args...)
	}
}

func (c *codec) expect(name string, raw rawjson.Value, kind rawjson.Kind, wanted string) bool {
	if raw.Kind() != kind {
		c.mismatch(name, raw, wanted)
	}
	return raw.Kind() == kind
}

func (c *codec) mismatch(name string, raw rawjson.Value, wanted string) {
	subject := "a request"
	if name != "" {
		subject = fmt.Sprintf("%q", name)
	}
	c.fail(raw, "%s must be %s, not %s", subject, wanted, raw.Describe())
}

// enter opens an object, and returns the one around it, which the caller restores after leave.
func (c *codec) enter(name string, raw rawjson.Value) (outer object) {
	outer = c.object
	c.object = object{raw: raw, members: len(c.members), asked: len(c.asked)}
	if c.expect(name, raw, rawjson.Object, "an object") {
		for key, value := range raw.Members() {
			c.addMember(key, value)
		}
	}
	return outer
}

// take returns the value of the open object's member with that name in any letter case, if it has one.
func (c *codec) take(name string) (value rawjson.Value) {
	c.asked = append(c.asked, name)
	for i := c.object.members; i < len(c.members); i++ {
		m := &c.members[i]
		if m.nameBytes != len(name) || !isNamed(c.keyOf(m).Text(), name) {
			continue
		}
		if value.Exists() {
			c.fail(c.keyOf(m), "the field %q is repeated", name)
		}
		value = c.valueOf(m)
		m.taken = true
	}
	return value
}

// hasRest reports whether the open object has a member that nobody has taken.
func (c *codec) hasRest() bool {
	for i := c.object.members; i < len(c.members); i++ {
		if !c.members[i].taken {
			return true
		}
	}
	return false
}

// isTaken reports whether the open object's member with that name has been taken, or would have been.
func (c *codec) isTaken(name string) bool {
	asked := slices.ContainsFunc(c.asked[c.object.asked:], func(asked string) bool { return isNamed([]byte(asked), name) })
	return asked || slices.ContainsFunc(c.members[c.object.members:], func(m member) bool {
		return m.taken && isNamed(c.keyOf(&m).Text(), name)
	})
}

// leave closes the open object. An unknown field is reported before a missing one, which it often explains.
func (c *codec) leave() {
	for _, m := range c.members[c.object.members:] {
		if !m.taken && c.err == nil {
			key := c.keyOf(&m)
			c.fail(key, "unknown field %q%s", key.Text(), suggest.Choices(string(key.Text()), c.asked[c.object.asked:]))
		}
	}
	if c.object.missing != "" {
		c.fail(c.object.raw, "the field %q is missing", c.object.missing)
	}
	c.members, c.asked = c.members[:c.object.members], c.asked[:c.object.asked]
}

// misspelt names the member of the open object that was probably meant to be name.
func (c *codec) misspelt(name string) string {
	for _, m := range c.members[c.object.members:] {
		written := string(c.keyOf(&m).Text())
		if _, near := suggest.Closest(written, slices.Values([]string{name})); near {
			return fmt.Sprintf(" (is %q a misspelling?)", written)
		}
	}
	return ""
}

// A format is how one type of field looks in JSON. The name is the field's, for messages.
type format[T any] struct {
	kind   string // as [FieldDef.Type] says it
	decode func(c *codec, name string, raw rawjson.Value) T
	encode func(c *codec, name string, value T) Value
}

// decoded ends a fields method. Only decoding needs the request back, which costs an allocation.
func decoded[R Request](c *codec, request R) Request {
	if c.purpose != decoding {
		return nil
	}
	return request
}

// required passes a field that must be given.
func required[T any](c *codec, name string, field *T, f format[T]) {
	switch c.purpose {
	case declaring:
		c.declared = append(c.declared, FieldDef{Name: name, Type: f.kind})
	case decoding:
		raw := c.take(name)
		if raw.Exists() {
			*field = f.decode(c, name, raw)
		} else if c.object.missing == "" {
			c.object.missing = name
		}
	default:
		c.put(name, f.encode(c, name, *field))
	}
}

// optional passes a field that may be left out.
func optional[T any](c *codec, name string, field *Optional[T], f format[T]) {
	switch {
	case c.purpose == declaring:
		c.declared = append(c.declared, FieldDef{Name: name, Type: f.kind, Optional: true})
	case c.purpose == decoding:
		if raw := c.take(name); raw.Exists() {
			*field = Some(f.decode(c, name, raw))
		}
	case field.given:
		c.put(name, f.encode(c, name, field.value))
	}
}

func (c *codec) put(name string, value Value) {
	if c.purpose == encoding {
		c.table = c.table.With(name, value)
	}
}

// optionalList passes a list for which left out and empty are the same.
func optionalList[T any](c *codec, name string, field *[]T, f format[T]) {
	list := Optional[[]T]{*field, len(*field) > 0}
	optional(c, name, &list, listFormat(f))
	*field = list.value
}

// optionalNonZero passes a field for which left out and zero are the same.
func optionalNonZero[T comparable](c *codec, name string, field *T, f format[T]) {
	var zero T
	value := Optional[T]{*field, *field != zero}
	optional(c, name, &value, f)
	*field = value.value
}
