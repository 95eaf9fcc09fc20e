package engine

import (
	"slices"
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// A Result is what came of one request. It shares nothing that can be changed with any state.
type Result struct {
	Request   Request // nil if no request could be handled
	Origin    Origin
	FollowUp  bool       // another request caused this one
	Rejection *Rejection // nil on success
	Output    Value      // what the request returns, if anything
	Events    []Event
	Audit     *Audit // see [WorldState.Audited]; it is not in the JSON
}

// Handled reports whether a request was taken from the queue.
func (r Result) Handled() bool { return r.Request != nil }

// OK reports whether a request was handled and succeeded.
func (r Result) OK() bool { return r.Handled() && r.Rejection == nil }

// Code returns the rejection's code, or "" if there is none.
func (r Result) Code() Code {
	if r.Rejection == nil {
		return ""
	}
	return r.Rejection.Code
}

// Bytes returns roughly how much memory the result takes, without its request.
func (r Result) Bytes() int64 {
	const resultBytes = 96
	bytes := resultBytes + memoryOfEntry(0, r.Output) + r.Rejection.bytes()
	for i := range r.Events {
		bytes += r.Events[i].Bytes()
	}
	return bytes
}

func (r *Rejection) bytes() int64 {
	const rejectionBytes = 80
	if r == nil {
		return 0
	}
	return rejectionBytes + int64(len(r.Message)+len(r.Traceback))
}

// AppendJSON appends the result as one JSON object. The origin's file is left out if it is empty.
func (r Result) AppendJSON(b []byte) []byte {
	b = rawjson.AppendText(append(b, '{'), `"file":`, r.Origin.File)
	b = append(strconv.AppendInt(append(b, `"line":`...), int64(r.Origin.Line), 10), ',')
	if r.Handled() {
		b = rawjson.AppendText(b, `"type":`, r.Request.Type())
	}
	b = append(strconv.AppendBool(append(b, `"ok":`...), r.OK()), ',')
	if r.FollowUp {
		b = append(b, `"follow_up":true,`...)
	}
	b = r.Rejection.appendMembers(b)
	if r.Output != nil {
		b = append(r.Output.appendJSON(append(b, `"output":`...)), ',')
	}
	if len(r.Events) > 0 {
		b = append(b, `"events":[`...)
		for _, event := range r.Events {
			b = append(event.AppendJSON(b), ',')
		}
		b = rawjson.Close(b, ']')
	}
	return rawjson.Close(b, '}')
}

// MarshalJSON implements json.Marshaler.
func (r Result) MarshalJSON() ([]byte, error) { return r.AppendJSON(nil), nil }

func (r *Rejection) appendMembers(b []byte) []byte {
	if r == nil {
		return b
	}
	b = rawjson.AppendText(rawjson.AppendText(b, `"code":`, string(r.Code)), `"error":`, r.Message)
	return rawjson.AppendText(b, `"traceback":`, r.Traceback)
}

// Describe returns the result as a table in the shape of its JSON, without its origin.
func (r Result) Describe() Table {
	t := r.Rejection.describe(Table{}).With("ok", Bool(r.OK())).With("output", r.Output)
	if r.Handled() {
		t = t.With("type", String(r.Request.Type()))
	}
	if r.FollowUp {
		t = t.With("follow_up", Bool(true))
	}
	if len(r.Events) > 0 {
		t = t.With("events", listOf(slices.Values(r.Events), func(e Event) Value { return e.Describe() }))
	}
	return t
}
