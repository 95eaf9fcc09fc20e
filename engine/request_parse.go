package engine

import (
	"errors"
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

// asParseError leaves an error alone that is not about the text.
func asParseError(err error) error {
	if syntax, ok := errors.AsType[*rawjson.SyntaxError](err); ok {
		return &ParseError{syntax.Offset, syntax.Message}
	}
	return err
}

// An EnvelopeField is a field that travels with a request but belongs to whoever carries it, as
// "repeat" belongs to a batch. An [Envelope] has those that sandboxctl itself uses.
type EnvelopeField struct {
	Name string // in lower case
	JSON []byte // set by ParseRequest: the value, as a slice of the text, or nil if it is absent
}

// ParseRequest reads a request from a JSON object. The type, field names and keywords match in any
// letter case. Broken JSON, an unknown type or field, a repeated or missing field, and a value of the
// wrong type give a [*ParseError]. A value that is merely out of range gives a request that is
// rejected with [BadRequest]. For a line of a batch, which may have "repeat" or "request_id", use an [Envelope].
func (r *GameRules) ParseRequest(text []byte, envelope ...*EnvelopeField) (Request, error) {
	c := newCodec()
	defer c.release()
	raw, err := c.tree.Parse(text, MaxValueDepth)
	if err != nil {
		return nil, asParseError(err)
	}
	c.enter("", raw)
	return r.decodeRequest(c, func() {
		for _, field := range envelope {
			field.JSON = nil
			if value := c.take(field.Name); value.Exists() {
				field.JSON = text[value.Offset():][:len(value.Literal())]
			}
		}
	})
}

// decodeRequest reads the object that the codec has entered. takeEnvelope removes the fields that are not the request's.
func (r *GameRules) decodeRequest(c *codec, takeEnvelope func()) (Request, error) {
	blank := r.decodeType(c)
	if blank == nil {
		return nil, c.err
	}
	takeEnvelope()
	request := blank.fields(c)
	if c.hasRest() {
		request = r.decodeAction(c, request)
	}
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

// decodeType returns the blank request of the type that the open object names, or nil after a fault.
func (r *GameRules) decodeType(c *codec) Request {
	kind := c.take("type")
	if !kind.Exists() {
		c.fail(c.object.raw, `the field "type" is missing%s`, c.misspelt("type"))
		return nil
	}
	if !c.expect("type", kind, rawjson.String, "a string") {
		return nil
	}
	blank, known := r.blankRequest(kind.Text())
	if !known {
		c.fail(kind, "%v", r.unknownRequest(string(kind.Text())))
	}
	return blank
}

func (r *GameRules) blankRequest(name []byte) (Request, bool) {
	if blank, ok := r.builtIn[string(name)]; ok && r.requests[string(name)] == nil {
		return blank, true
	}
	key := strings.ToLower(string(name))
	if def := r.requests[key]; def != nil {
		return blankCustom{Custom{Name: def.Type}, def, r}, true
	}
	blank, ok := r.builtIn[key]
	return blank, ok
}

// RequestTable returns a request as a table with its "type", in the shape that
// [GameRules.ParseRequest] reads. Optional fields that were not given are left out.
func RequestTable(request Request) Table {
	if custom, ok := request.(Custom); ok {
		return custom.Fields.With("type", String(custom.Name))
	}
	request = ownCopy(request)
	return requestFields(request).With("type", String(request.Type()))
}

func requestFields(request Request) Table {
	c := &codec{purpose: encoding}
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

// RequestFromTable is [GameRules.RequestFromTable] for a script's request. The tables in a request of a pack's stay
// exactly as they are, where JSON would turn their number keys into text.
func (w WorldState) RequestFromTable(table Table) (Request, error) {
	request, err := w.config.rules.RequestFromTable(table)
	if err != nil || !w.config.revision.keepsTables() {
		return request, err
	}
	if join, isJoin := request.(Join); isJoin && join.hasMarks() && !survivesJSON(table) {
		return nil, &ParseError{Message: "join: a stack here can have only data that JSON can carry; use ctx.give once the player is in"}
	}
	custom, isCustom := request.(Custom)
	if !isCustom {
		return request, nil
	}
	for name, value := range table.strings.All() {
		if inner, isTable := value.(Table); isTable && !survivesJSON(inner) {
			custom.Fields = w.config.rules.requests[strings.ToLower(custom.Name)].restored(custom.Fields, name, inner)
		}
	}
	return custom, nil
}
