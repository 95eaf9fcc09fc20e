package httpapi

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// The most bytes in a body.
const (
	maxPlayerBody   = 1 << 20
	maxOperatorBody = 16 << 20
	maxUpload       = 256 << 20 // a save, or packs
)

func (c *call) bodyLimit() int64 {
	switch {
	case !c.caller.Operator:
		return maxPlayerBody
	case c.route.audience == operator:
		return maxUpload
	}
	return maxOperatorBody
}

// body reads the body, once.
func (c *call) body() ([]byte, error) {
	if c.text != nil {
		return c.text, nil
	}
	limit := c.bodyLimit()
	tooLarge := func() error {
		return refuse(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d MiB", limit>>20)
	}
	if c.r.ContentLength > limit {
		return nil, tooLarge()
	}
	most := limit
	if c.r.ContentLength > 0 {
		most = c.r.ContentLength
	}
	text, err := c.readHeld(http.MaxBytesReader(c.w, c.r.Body, limit), int(most))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge()
	}
	c.text = text
	return text, err
}

// readHeld reads a body of at most so many bytes. It holds memory only as they come, whatever length was announced.
func (c *call) readHeld(body io.Reader, most int) (text []byte, err error) {
	const first = 4 << 10
	for {
		if len(text) == cap(text) {
			size := max(min(max(2*len(text), first), most), len(text)) + 1 // with room to meet the end
			if err := c.tab().Add(size - cap(text)); err != nil {
				return nil, err
			}
			text = append(make([]byte, 0, size), text...)
		}
		n, err := body.Read(text[len(text):cap(text)])
		text = text[:len(text)+n]
		_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
		switch {
		case errors.Is(err, io.EOF):
			return text, nil
		case isTooLarge:
			return nil, err
		case err != nil:
			return nil, badRequest("cannot read the body: %v", err)
		}
	}
}

// bodyText returns the body as UTF-8, however its file was saved.
func (c *call) bodyText() (string, error) {
	body, err := c.body()
	if err == nil {
		err = c.tab().Add(2 * len(body)) // the text, and what is parsed from it
	}
	if err != nil {
		return "", err
	}
	text, err := textfile.Decode(body)
	if err != nil {
		return "", badRequest("cannot read the body: %v", err)
	}
	return text, nil
}

// decode reads the body into a struct. An empty body is an empty object.
func (c *call) decode(into any) error {
	text, err := c.bodyText()
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	err = json.Unmarshal([]byte(text), into, json.RejectUnknownMembers(true))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		field := strings.TrimPrefix(string(semantic.JSONPointer), "/")
		switch {
		case errors.Is(err, json.ErrUnknownName):
			return badRequest("unknown field %.100q; /openapi.json lists them", field)
		case field == "":
			return badRequest("the body must be a JSON object")
		}
		return badRequest("the field %.100q has the wrong type, or is out of range", field)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return badRequest("broken JSON at byte %d: %v", syntax.ByteOffset, syntax.Err)
	}
	return err
}
