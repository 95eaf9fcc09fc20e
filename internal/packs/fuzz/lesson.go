package fuzz

import (
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/packs/packtest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A lesson is one of the pack's tests, whose author knows how to reach the pack's deeper parts.
type lesson struct {
	packtest.Outcome
	spots []scripting.Spot // that it was the first to reach, and that no lead has yet
}

// fails reports whether the test is already failing for a fault.
func (l *lesson) fails(fault *packtest.Fault) bool {
	return slices.ContainsFunc(l.Failures, func(f packtest.Failure) bool { return f.Fault == fault.Key() })
}

// learnFromTests runs each test, and then replays what it sent to make leads of it.
func (f *fuzzer) learnFromTests() {
	suite := f.Suite
	suite.Record = true
	files, _ := packtest.Find(suite.Source) // test and check report the problems
	for _, file := range files {
		outcome, _ := suite.Run(file) // what was read of it still teaches
		l := &lesson{outcome, f.Coverage.Discovered()}
		for _, entries := range outcome.Games {
			f.replay(l, entries)
		}
	}
}

func (f *fuzzer) replay(l *lesson, entries []batch.Entry) {
	g := f.newGame(f.root, f.themes.target)
	g.test = l
	for _, entry := range entries {
		before := make([]int, len(l.spots))
		for i, spot := range l.spots {
			before[i] = spot.Runs()
		}
		s := stepOf(entry.Request, entry.Repeat)
		g.play(s)
		var reached, left []scripting.Spot
		for i, spot := range l.spots {
			if spot.Runs() > before[i] {
				reached = append(reached, spot)
			} else {
				left = append(left, spot)
			}
		}
		l.spots = left
		f.corpus.add(g.at, s, reached, f.themes)
	}
	g.look()
	f.corpus.keep(&lead{at: g.at, step: g.at.step, theme: g.theme})
}
