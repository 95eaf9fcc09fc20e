package packtest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// An Outcome is what came of one test file.
type Outcome struct {
	File     string    `json:"file"`
	OK       bool      `json:"ok"`
	Requests int       `json:"requests"` // sent, repeats included
	Failures []Failure `json:"failures"` // by line, and at most one for each entry
}

// A Failure is an entry that did not give what was expected of it.
type Failure struct {
	Line    int    `json:"line"`
	Message string `json:"message"`

	// The first difference, if the failure is one.
	Path     string         `json:"path,omitzero"`
	Expected jsontext.Value `json:"expected,omitzero"`
	Got      jsontext.Value `json:"got,omitzero"`

	// The rejection or the failing script behind it, if there is one.
	Code      engine.Code `json:"code,omitzero"`
	Error     string      `json:"error,omitzero"`
	Traceback string      `json:"traceback,omitzero"`
}

func (f *Failure) causedBy(cause *engine.Rejection) *Failure {
	if cause != nil {
		f.Code = cause.Code
		f.Error = cause.Message
		f.Traceback = cause.Traceback
	}
	return f
}

// Run plays one of the files that [Find] returns on a world. The problems say why it could not be read to its end.
func Run(source *loader.Source, file string, world engine.WorldState) (Outcome, diag.Problems) {
	r := runner{world: world, outcome: Outcome{File: source.Path(file)}}
	unreadable := readEntries(source, file, world.Rules(), r.play)
	if len(unreadable) == 0 { // otherwise the join that they wait for may lie in the unread part
		r.judge()
	}
	slices.SortStableFunc(r.outcome.Failures, func(a, b Failure) int { return cmp.Compare(a.Line, b.Line) })
	r.outcome.OK = len(unreadable)+len(r.outcome.Failures) == 0
	return r.outcome, unreadable
}

type runner struct {
	world    engine.WorldState
	outcome  Outcome
	receipts batch.Receipts
	open     []attempt // sent since the queue was last empty; the origin of each is its place here, from 1
}

// A step is one entry of the file.
type step struct {
	batch.Entry
	receipt *batch.Receipt
	want    expectation
	failed  bool
}

// An attempt is one sending of a step's request, with what has come of it so far.
type attempt struct {
	*step
	round     int
	own       engine.Result
	followUps []engine.Result
}

func (r *runner) play(entry batch.Entry) {
	want, err := parseExpectation(entry.Expect)
	s := &step{Entry: entry, want: want}
	if err != nil { // the request is sent all the same, since later lines build on it
		r.fail(s, &Failure{Message: err.Error()})
	}
	receipt, isNew := r.receipts.Claim(entry.ID)
	if !isNew {
		r.playAgain(s, receipt.Results)
		return
	}
	s.receipt = receipt
	for round := range entry.Repeat {
		r.open = append(r.open, attempt{step: s, round: round + 1})
		r.world = r.world.Submit(engine.Origin{Line: len(r.open)}, entry.Request, r.collect)
		r.outcome.Requests++
		if !r.world.HasRequests() {
			r.judge()
		}
	}
}

// playAgain judges a step by the results of the first that had its request_id.
func (r *runner) playAgain(s *step, results []engine.Result) {
	round := 0
	for _, result := range results {
		if !result.FollowUp {
			round++
			r.open = append(r.open, attempt{step: s, round: round})
		}
		r.open[len(r.open)-1].add(result)
	}
	if !r.world.HasRequests() {
		r.judge()
	}
}

func (r *runner) collect(result engine.Result) {
	if result.Origin.Line == 0 { // it waited in a save, and is no part of the test
		return
	}
	a := &r.open[result.Origin.Line-1]
	result.Origin.Line = a.Line
	a.receipt.Add(result)
	a.add(result)
}

func (a *attempt) add(result engine.Result) {
	if result.FollowUp {
		a.followUps = append(a.followUps, result)
	} else {
		a.own = result
	}
}

// judge closes the open attempts, of which nothing more will come.
func (r *runner) judge() {
	for _, a := range r.open {
		switch {
		case a.failed:
		case !a.own.Handled():
			r.fail(a.step, &Failure{Message: a.Request.Type() + `: never handled, because the world is paused while no player is in it; "join" first`})
		default:
			if failure := a.want.judge(a.own, a.followUps); failure != nil {
				if a.Repeat > 1 {
					failure.Message += fmt.Sprintf(" (repeat %d of %d)", a.round, a.Repeat)
				}
				r.fail(a.step, failure)
			}
		}
	}
	r.open = r.open[:0]
}

func (r *runner) fail(s *step, failure *Failure) {
	s.failed, failure.Line = true, s.Line
	r.outcome.Failures = append(r.outcome.Failures, *failure)
}
