package simulation_test

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/engine"
)

// assertSubmitted has the model take a request and drain its queue, which must give these results and no more.
func assertSubmitted(t assert.TestingT, model *world, request engine.Request, results []engine.Result, when string) bool {
	model.queue = append(model.queue, waiting{request: request})
	return assertDrained(t, model, results, when)
}

func assertDrained(t assert.TestingT, model *world, results []engine.Result, when string) bool {
	for _, result := range results {
		if !assertHandled(t, model, result, when) {
			return false
		}
	}
	return assert.Negative(t, model.next(), "%s: the engine left a request waiting", when)
}

// assertHandled has the model handle its next request, which must give this result.
func assertHandled(t assert.TestingT, model *world, got engine.Result, when string) bool {
	if ready := model.next() >= 0; !ready || !got.Handled() {
		return assert.Equal(t, ready, got.Handled(), "%s: whether a request is handled", when)
	}
	want := model.processNext()
	if problem := disagreement(want, got); problem != "" {
		return assert.Fail(t, problem, "%s\nrequest: %s\nengine: %s", when, engine.RequestTable(want.request), got.AppendJSON(nil))
	}
	return true
}

func disagreement(want verdict, got engine.Result) string {
	switch {
	case engine.RequestTable(want.request).String() != engine.RequestTable(got.Request).String(), want.followUp != got.FollowUp:
		return "the engine handled another request"
	case got.OK() != (len(want.codes) == 0), !got.OK() && !slices.Contains(want.codes, got.Code()):
		return fmt.Sprintf("the model's rejections are %v", want.codes)
	case !slices.EqualFunc(want.events, got.Events, func(a, b engine.Event) bool { return eventText(a) == eventText(b) }):
		return firstDifference(want.events, got.Events)
	case want.output == nil && got.Output == nil:
	case !covers(decode(engine.AppendJSON(nil, got.Output)), decode(asJSON(want.output))):
		return "the model's output is " + string(asJSON(want.output))
	}
	return ""
}

func firstDifference(want, got []engine.Event) string {
	i := 0
	for i < min(len(want), len(got)) && eventText(want[i]) == eventText(got[i]) {
		i++
	}
	return fmt.Sprintf("from event %d on, the model has %s\nand the engine has %s", i, asJSON(want[i:]), asJSON(got[i:]))
}

// covers is equality of JSON, except that objects may have more fields than are wanted.
func covers(got, want any) bool {
	switch want := want.(type) {
	case object:
		got, ok := got.(object)
		for name, field := range want {
			ok = ok && covers(got[name], field)
		}
		return ok
	case []any:
		got, ok := got.([]any)
		return ok && slices.EqualFunc(got, want, covers)
	}
	return got == want
}

func asJSON(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func decode(text []byte) (value any) {
	if err := json.Unmarshal(text, &value); err != nil {
		panic(err)
	}
	return value
}
