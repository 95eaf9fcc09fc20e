package fuzz

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/internal/ui/screen"
)

const (
	// maxShrinkWork bounds one shrinking, in requests. One that uses up a budget takes as long as limitWork do.
	maxShrinkWork = 400_000
	limitWork     = 30_000
	// maxInsisting is how often a last step is repeated in the hope that this alone leads to the fault.
	maxInsisting = 500
)

// A shrinker looks for ever shorter games with one fault. It plays each from where it parts from the best so far.
type shrinker struct {
	root      *position
	best      []*position
	fault     *packtest.Fault
	onScreens bool

	work    int
	results []engine.Result
}

func (s *shrinker) shrink() {
	passes := []func() bool{s.dropSteps, s.joinWaits, s.shortenRepeats, s.dropPlayers, s.simplifyFields, s.plainNumbers}
	for shorter := true; shorter; {
		shorter = false
		for _, pass := range passes {
			shorter = pass() || shorter
		}
		shorter = shorter || (len(s.best) > fewSteps && s.insist())
	}
	s.namePlayersInOrder()
}

// try plays the first steps of the best game and then others. If that has the fault and is no longer, it becomes the best.
func (s *shrinker) try(kept int, rest []step) bool {
	from := s.root
	if kept > 0 {
		from = s.best[kept-1]
	}
	end, fault := s.replay(from, rest)
	if fault == nil || end.depth > len(s.best) || end.parent == nil {
		return false
	}
	s.best = end.path()
	s.fault = fault
	return true
}

// replay stops at the fault. It leaves out each step that is not taken.
func (s *shrinker) replay(at *position, steps []step) (*position, *packtest.Fault) {
	for _, next := range steps {
		for range next.repeat {
			if s.work > maxShrinkWork {
				return nil, nil
			}
			o := at.send(next, s.results, false)
			s.results = o.results
			if fault := s.among(o.faults); fault != nil && !s.onScreens {
				return o.next, fault
			}
			if !o.taken {
				break
			}
			at = o.next
		}
	}
	if !s.onScreens || s.work > maxShrinkWork {
		return nil, nil
	}
	return at, s.among(at.screens.Draw(at.world, func(string, screen.Control) {}))
}

// among returns the fault that is sought, if it is one of these, and counts the work of finding them.
func (s *shrinker) among(faults []*packtest.Fault) *packtest.Fault {
	s.work++
	if hasLimit(faults) {
		s.work += limitWork
	}
	for _, fault := range faults {
		if isSameBug(fault, s.fault) {
			return fault
		}
	}
	return nil
}

// particulars are the parts of a message that a shorter game may change.
var particulars = regexp.MustCompile(`"[^"]*"|[-\d.]+|\b(?:` + strings.Join(playerNames, "|") + `)\b`)

// isSameBug keeps a shrinker from drifting to another way in which the same line can fail.
func isSameBug(a, b *packtest.Fault) bool {
	if a.Key() != b.Key() {
		return false
	}
	gist := func(f *packtest.Fault) string { return particulars.ReplaceAllString(f.Cause.Message, "") }
	return a.Invariant != "" || a.Cause.Code == engine.ScriptLimit || gist(a) == gist(b)
}

func (s *shrinker) stepsFrom(i int) []step { return stepsOf(s.best[min(i, len(s.best)):]) }

// dropSteps tries to do without long runs of steps first, and at last without single ones.
func (s *shrinker) dropSteps() (shorter bool) {
	for run := max(len(s.best)-1, 1); run > 0; run = nextRun(run) {
		for end := len(s.best); end >= run; end -= max(run/2, 1) {
			if end <= len(s.best) && s.try(end-run, s.stepsFrom(end)) {
				shorter = true
			}
		}
	}
	return shorter
}

// nextRun leaves out none of the short runs, since a leave goes only with its join.
func nextRun(run int) int {
	if run <= 4 {
		return run - 1
	}
	return max(run/2, 4)
}

// joinWaits moves the repeats of a step to the next or the last one that sends the same request.
func (s *shrinker) joinWaits() (shorter bool) {
	for i := len(s.best) - 2; i >= 0; i-- {
		steps := s.stepsFrom(i)
		if len(steps) < 2 {
			continue
		}
		j := slices.IndexFunc(steps[1:], func(other step) bool { return isSameRequest(other, steps[0]) }) + 1
		if j == 0 {
			continue
		}
		steps[0].repeat += steps[j].repeat
		steps[j].repeat = steps[0].repeat
		shorter = s.try(i, steps[1:]) || s.try(i, slices.Delete(steps, j, j+1)) || shorter
	}
	return shorter
}

// shortenRepeats halves its way down to few repeats of each step. The last step may make up for fewer ticks before it.
func (s *shrinker) shortenRepeats() (shorter bool) {
	for i := 0; i < len(s.best); i++ {
		for cut := s.best[i].step.repeat - 1; cut > 0 && i < len(s.best); {
			steps := s.stepsFrom(i)
			steps[0].repeat -= cut
			if steps[0].repeat > 0 && s.try(i, steps) {
				shorter = true
			} else {
				cut /= 2
			}
		}
	}
	return shorter
}

// insist drops steps, and repeats the last instead. That serves a fault that takes a rare draw, a count or a time.
func (s *shrinker) insist() (shorter bool) {
	for run := len(s.best) - 2; run > 0; run = nextRun(run) {
		for end := len(s.best) - 1; end >= run; end -= max(run/2, 1) {
			if end >= len(s.best) {
				continue
			}
			steps := s.stepsFrom(end)
			last := &steps[len(steps)-1]
			last.repeat += maxInsisting
			for _, dropped := range s.best[end-run : end] {
				last.repeat += dropped.step.repeat
			}
			shorter = s.try(end-run, steps) || shorter
		}
	}
	return shorter
}
