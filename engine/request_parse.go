package engine

import (
	"fmt"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// A ParseError says why JSON text is not a request.
type ParseError struct {
	Offset  int // of the fault, in bytes from the start of the text
	Message string
}

func (e *ParseError) Error() string { return e.Message }

// An EnvelopeField is a field that travels with a request but belongs to whoever carries it, as
// "repeat" belongs to a batch.
type EnvelopeField struct {
	Name string // in lower case
	JSON []byte // set by ParseRequest: the value, as a slice of the text, or nil if it is absent
}

// ParseRequest reads a request from a JSON object. The type, field names and keywords match in any
// letter case. Broken JSON, an unknown type or field, a repeated or missing field, and a value of the
// wrong type give a [*ParseError]. A value that is merely out of range gives a request that is
// rejected with [BadRequest].
func (r *GameRules) ParseRequest(text []byte, envelope ...*EnvelopeField) (Request, error) {
	raw, err := checkJSON(text)
	if err != nil {
		return nil, err
	}
	c := newDecoder(text)
	defer c.release()
	c.enter("", raw)
	var name []byte
	if member := c.take("type"); member == nil {
		c.fail(raw, `the field "type" is missing%s`, c.misspelt("type"))
	} else if c.expect("type", member, rawjson.String, "a string") {
		name = member.Text()
		if blank, ok := r.blankRequest(name); ok {
			return c.decodeRequest(blank, envelope)
		}
		c.fail(member, "%v", r.unknownRequest(string(name)))
	}
	return nil, c.err
}

func (r *GameRules) blankRequest(name []byte) (Request, bool) {
	if blank, ok := builtInByType[string(name)]; ok && r.requests[string(name)] == nil {
		return blank, true
	}
	key := strings.ToLower(string(name))
	if def := r.requests[key]; def != nil {
		return blankCustom{Custom{Name: def.Type}, def}, true
	}
	blank, ok := builtInByType[key]
	return blank, ok
}

func (c *codec) decodeRequest(blank Request, envelope []*EnvelopeField) (Request, error) {
	for _, field := range envelope {
		field.JSON = c.take(field.Name)
	}
	request := blank.fields(c)
	c.leave()
	switch {
	case c.err != nil:
		c.err.Message = fmt.Sprintf("%s: %s", blank.Type(), c.err.Message)
		return nil, c.err
	case c.outOfRange != nil:
		return newInvalid(blank.Type(), c.outOfRange), nil
	}
	return request, nil
}

// RequestTable returns a request as a table with its "type", in the shape that
// [GameRules.ParseRequest] reads. Optional fields that were not given are left out.
func RequestTable(request Request) Table {
	request = ownCopy(request)
	return requestFields(request).With("type", String(request.Type()))
}

func requestFields(request Request) Table {
	c := &codec{encoding: true}
	request.fields(c)
	return c.table
}

// RequestFromTable is [GameRules.ParseRequest] for a table.
func (r *GameRules) RequestFromTable(table Table) (Request, error) {
	if err := table.checkSavable(); err != nil {
		return nil, &ParseError{Message: err.Error()}
	}
	return r.ParseRequest(table.AsObject().appendJSON(nil))
}
