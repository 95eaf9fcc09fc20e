package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

const pauseReason = "the world is paused until a player joins"

// A reporter prints a run's results as they come, and counts them.
type reporter struct {
	*app
	flags  *runFlags
	file   string // the batch being read
	lines  *render.Results
	buffer []byte

	// In text, a result that reads like the one before it is only counted.
	previous []byte
	alike    int

	summary        summary
	firstRejection string
}

// A summary is what --json --quiet prints.
type summary struct {
	Requests       int                 `json:"requests"` // handled, follow-ups included
	OK             int                 `json:"ok"`
	Rejected       int                 `json:"rejected"`
	Codes          map[engine.Code]int `json:"codes"`
	FollowUps      int                 `json:"follow_ups"`
	ScriptFailures int                 `json:"script_failures"` // that rejected nothing
	Tick           int64               `json:"tick"`
	Waiting        int                 `json:"waiting"`
	WaitingReason  string              `json:"waiting_reason,omitzero"`
}

func (a *app) newReporter(flags *runFlags, rules *engine.GameRules) *reporter {
	return &reporter{app: a, flags: flags, lines: a.style.Results(rules), summary: summary{Codes: map[engine.Code]int{}}}
}

func (r *reporter) add(result engine.Result) {
	r.count(&result)
	switch {
	case r.flags.quiet || r.flags.survey.csv:
		return
	case r.flags.json:
		r.buffer = append(result.AppendJSON(r.buffer[:0]), '\n')
	default:
		r.buffer = r.lines.Append(r.buffer[:0], result)
		if bytes.Equal(r.buffer, r.previous) {
			r.alike++
			return
		}
		r.endAlike()
		r.previous = append(r.previous, r.buffer...)
	}
	_, _ = r.out.Write(r.buffer) // the writer remembers an error, and the next flush reports it
}

// endAlike says how often the last line came again, if it did.
func (r *reporter) endAlike() {
	if r.alike > 0 {
		_, _ = r.out.Write(r.lines.AppendAgain(r.previous[:0], r.alike))
	}
	r.previous, r.alike = r.previous[:0], 0
}

func (r *reporter) count(result *engine.Result) {
	s := &r.summary
	s.Requests++
	if result.FollowUp {
		s.FollowUps++
	}
	for i := range result.Events {
		if result.Events[i].Failure != nil {
			s.ScriptFailures++
		}
	}
	if result.Rejection == nil {
		s.OK++
		return
	}
	s.Codes[result.Rejection.Code]++
	s.Rejected++
	if s.Rejected == 1 {
		r.firstRejection = fmt.Sprintf("%s: %s was rejected (%s): %s", r.place(result.Origin),
			result.Request.Type(), result.Rejection.Code, result.Rejection.Message)
	}
}

func (r *reporter) place(origin engine.Origin) string {
	if origin.Line == 0 {
		return cmp.Or(r.flags.World, r.flags.save) + ": a request that waited here"
	}
	return fmt.Sprintf("%s:%d", cmp.Or(origin.File, r.file), origin.Line)
}

func (r *reporter) noteEnd(world engine.WorldState) {
	s := &r.summary
	s.Tick = world.Ticks()
	s.Waiting = world.Waiting()
	if s.Waiting > 0 {
		s.WaitingReason = pauseReason
	}
}

func (r *reporter) printSummary() {
	switch f := r.flags; {
	case f.json && f.quiet:
		r.printJSON(&r.summary)
	case f.json || f.survey.csv: // standard output holds data alone
		for _, line := range r.summaryLines() {
			r.notef("%s", line)
		}
	default:
		for _, line := range r.summaryLines() {
			fmt.Fprintln(r.out, r.style.Bold(line))
		}
		if f.stats {
			fmt.Fprintln(r.out)
		}
	}
}

// verdict returns errFound if --strict met a rejection.
func (r *reporter) verdict() error {
	if r.flags.strict && r.summary.Rejected > 0 {
		r.notef("%s", r.firstRejection)
		return errFound
	}
	return nil
}

func (r *reporter) summaryLines() []string {
	s := &r.summary
	line := render.Count(s.Requests, "request")
	if s.FollowUps > 0 {
		line += " (" + render.Count(s.FollowUps, "follow-up") + ")"
	}
	line += fmt.Sprintf(": %s ok, %s rejected", render.Number(s.OK), render.Number(s.Rejected))
	var codes []string
	for _, code := range slices.Sorted(maps.Keys(s.Codes)) {
		codes = append(codes, render.Number(s.Codes[code])+" "+string(code))
	}
	if len(codes) > 0 {
		line += " (" + strings.Join(codes, ", ") + ")"
	}
	lines := []string{fmt.Sprintf("%s; the world is at tick %d", line, s.Tick)}
	if s.ScriptFailures > 0 {
		lines = append(lines, render.Count(s.ScriptFailures, "failing script")+" passed over; see the events")
	}
	if s.Waiting > 0 {
		lines = append(lines, render.Count(s.Waiting, "request")+" still waiting: "+pauseReason)
	}
	if r.flags.save != "" {
		lines = append(lines, "saved to "+r.flags.save)
	}
	return lines
}
