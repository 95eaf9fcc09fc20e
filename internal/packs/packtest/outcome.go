package packtest

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
)

// An Outcome is what came of one test file.
type Outcome struct {
	File     string    `json:"file"`
	OK       bool      `json:"ok"`
	Requests int       `json:"requests"`         // sent, repeats included
	Refused  int       `json:"refused,omitzero"` // entries of a batch that were not carried out, which "ok": "any" allowed
	Failures []Failure `json:"failures"`         // by line, and at most one for each entry or case

	Games [][]batch.Entry `json:"-"` // what was sent to each fresh world, if the [Suite] records
}

// A Failure is an entry that did not give what was expected of it, or a case in Lua that raised an error.
type Failure struct {
	Line    int    `json:"line"`
	Case    string `json:"case,omitzero"`
	Message string `json:"message"`

	// The first difference, if the failure is one.
	Path     string         `json:"path,omitzero"`
	Expected jsontext.Value `json:"expected,omitzero"`
	Got      jsontext.Value `json:"got,omitzero"`

	// The rejection or the failing script behind it, if there is one.
	Code      engine.Code `json:"code,omitzero"`
	Error     string      `json:"error,omitzero"`
	Traceback string      `json:"traceback,omitzero"`

	Fault string `json:"-"` // the key of the [Fault] behind it, if there is one
}

func (f *Failure) causedBy(cause *engine.Rejection) *Failure {
	if cause != nil {
		f.Code = cause.Code
		f.Error = cause.Message
		f.Traceback = cause.Traceback
	}
	return f
}

// failure returns nil for a nil fault.
func (f *Fault) failure(after engine.Request) *Failure {
	if f == nil {
		return nil
	}
	failure := &Failure{Message: after.Type() + ": " + f.What, Fault: f.Key()}
	return failure.causedBy(f.Cause)
}
