package packtest

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

// A Suite is the tests of one pack, with the world that each starts in.
type Suite struct {
	Packs  *loader.Set
	Source *loader.Source
	World  engine.WorldState
	Record bool // outcomes keep the requests
}

// Run runs one of the files that [Find] returns. The problems say why it could not be read to its end.
func (s Suite) Run(file string) (outcome Outcome, unreadable diag.Problems) {
	outcome.File = s.Source.Path(file)
	if loader.IsLua(file) {
		unreadable = s.runLua(file, &outcome)
	} else {
		unreadable = s.runBatch(file, &outcome)
	}
	slices.SortStableFunc(outcome.Failures, func(a, b Failure) int { return cmp.Compare(a.Line, b.Line) })
	outcome.OK = len(unreadable)+len(outcome.Failures) == 0
	return outcome, unreadable
}

func (s Suite) runBatch(file string, outcome *Outcome) diag.Problems {
	r := s.newRunner(outcome)
	unreadable := readEntries(s.Source, file, s.World.Rules(), r.play, func() { r.refused++ })
	if len(unreadable) == 0 { // otherwise the join that they wait for may lie in the unread part
		r.judge()
	}
	outcome.Failures = r.failures
	outcome.Refused = r.refused
	if outcome.Requests+outcome.Refused+len(unreadable) == 0 {
		outcome.Failures = append(outcome.Failures, Failure{Line: 1, Message: "the test has no requests"})
	}
	return unreadable
}

// A runner plays entries in one fresh world.
type runner struct {
	suite    Suite
	world    engine.WorldState
	screens  Screens
	outcome  *Outcome
	game     int // its place in the outcome's Games
	failures []Failure
	refused  int
	receipts batch.Receipts

	open   []attempt       // sent since the queue was last empty; the origin of each is its place here, from 1
	strays []engine.Result // of requests that waited in the starting world
	latest []engine.Result // of the last attempt that was judged
	broken string          // the invariant that the state breaks, which has been reported
}

func (s Suite) newRunner(outcome *Outcome) *runner {
	outcome.Games = append(outcome.Games, nil)
	return &runner{suite: s, world: s.World, screens: NewScreens(s.Packs), outcome: outcome, game: len(outcome.Games) - 1}
}

// A step is one entry of the file.
type step struct {
	batch.Entry
	receipt *batch.Receipt
	want    expectation
	failed  bool
	refused bool
}

// An attempt is one sending of a step's request, with what has come of it so far.
type attempt struct {
	*step
	round   int
	results []engine.Result // its own, and then its follow-ups'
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
	if r.suite.Record {
		r.outcome.Games[r.game] = append(r.outcome.Games[r.game], batch.Entry{Request: entry.Request, Repeat: entry.Repeat})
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
		a := &r.open[len(r.open)-1]
		a.results = append(a.results, result)
	}
	if !r.world.HasRequests() {
		r.judge()
	}
}

func (r *runner) collect(result engine.Result) {
	r.screens, _ = r.screens.After(&result)
	if result.Origin.Line == 0 {
		result.FollowUp = true
		r.strays = append(r.strays, result)
		return
	}
	a := &r.open[result.Origin.Line-1]
	result.Origin.Line = a.Line
	a.receipt.Add(result)
	a.results = append(a.results, result)
}

// judge closes the open attempts, of which nothing more will come.
func (r *runner) judge() {
	for i, a := range r.open {
		failure := r.judgeResults(a)
		if i == len(r.open)-1 {
			failure = cmp.Or(failure, r.judgeState(a))
		}
		if failure != nil && a.Repeat > 1 && len(a.results) > 0 {
			failure.Message += fmt.Sprintf(" (repeat %d of %d)", a.round, a.Repeat)
		}
		r.fail(a.step, failure)
		r.latest = a.results
		if a.want.anyOK && !a.refused && !a.failed && (len(a.results) == 0 || !a.results[0].OK()) {
			a.refused = true
			r.refused++
		}
	}
	r.open = r.open[:0]
}

func (r *runner) judgeResults(a attempt) *Failure {
	switch {
	case a.failed:
		return nil
	case len(a.results) > 0:
		return a.want.judge(a.results)
	case a.want.anyOK:
		return nil
	}
	return &Failure{Message: a.Request.Type() + `: never handled, because the world is paused while no player is in it; "join" first`}
}

// judgeState looks at the state that an attempt and its follow-ups have left.
func (r *runner) judgeState(a attempt) *Failure {
	faults := Crashes(r.strays)
	r.strays = nil
	reported := r.broken
	r.broken = ""
	if broken := BrokenInvariant(r.world); broken != nil {
		r.broken = broken.Invariant
		if r.broken != reported {
			faults = append(faults, broken)
		}
	}
	if a.want.screens {
		faults = append(faults, r.screens.Draw(r.world, func(string, screen.Control) {})...)
	}
	return cmp.Or(faults...).failure(a.Request)
}

// fail keeps a step's first failure. It takes nil.
func (r *runner) fail(s *step, failure *Failure) {
	if failure == nil || s.failed {
		return
	}
	s.failed = true
	failure.Line = s.Line
	r.failures = append(r.failures, *failure)
}
