package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/stats"
)

// surveyFlags are those that stats and run share.
type surveyFlags struct {
	items      []string
	every      int64
	chart      string
	csv, flows bool
}

// register needs the flag --json.
func (f *surveyFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.items, "item", nil, "count only this `ITEM` or '#tag', and rank its holders; repeatable")
	flags.BoolVar(&f.csv, "csv", false, "print rows of tick,kind,holder,item,count and nothing else")
	flags.Func("every", "take a sample after each tick whose number divides by `N`", func(text string) (err error) {
		f.every, err = strconv.ParseInt(text, 10, 64)
		if err != nil || f.every < 1 {
			return errors.New("it is a number of ticks, 1 or more")
		}
		return nil
	})
	flags.StringVar(&f.chart, "chart", "", "draw the samples as a line chart in `FILE`, as SVG")
	flags.BoolVar(&f.flows, "flows", false, "say where items came from and went")
	command.MarkFlagsMutuallyExclusive("csv", "json")
	completeFlag(command, "item", cobra.NoFileCompletions)
	completeFlag(command, "every", cobra.NoFileCompletions)
	completeFlag(command, "chart", completeFiles("svg"))
}

func (f *surveyFlags) isGiven() bool {
	return len(f.items) > 0 || f.every > 0 || f.chart != "" || f.csv || f.flows
}

// A surveyor prints a survey's samples as they come, and then its last report.
type surveyor struct {
	*app
	stats.Survey
	flags  *surveyFlags
	json   bool
	csv    *stats.CSV
	warned map[string]bool // the metrics whose failure has been told
}

func (a *app) newSurveyor(f *surveyFlags, query stats.Query, asJSON bool) (*surveyor, error) {
	s := &surveyor{app: a, flags: f, json: asJSON, csv: stats.NewCSV(a.out), warned: map[string]bool{}}
	s.Survey = stats.Survey{Query: query, Flows: f.flows, Every: f.every, Sample: s.printSample}
	if f.chart == "" {
		return s, nil
	}
	s.Chart = &stats.Chart{}
	unlock, err := atomicfile.Lock(f.chart) // so that a file which cannot be written is known before the work
	if err == nil {
		unlock()
	}
	return s, err
}

// resolve finds the items and the player in some states, the latest last.
func (s *surveyor) resolve(worlds ...engine.WorldState) (err error) {
	s.Items, err = stats.Select(s.flags.items, worlds...)
	if err == nil && s.Player != "" {
		err = stats.CheckPlayer(worlds[len(worlds)-1], s.Player)
	}
	return err
}

func (s *surveyor) printSample(report stats.Report) {
	s.print(&report, func() string { return s.style.Sample(&report, s.width()) })
}

func (s *surveyor) finish(report stats.Report) error {
	s.print(&report, func() string {
		text := s.style.Statistics(&report, s.Query, s.width())
		if s.Every > 0 {
			text = s.style.Sample(&report, s.width()) + "\n" + text
		}
		return text
	})
	if s.flags.csv && s.Flows {
		_ = s.flush() // the writer remembers an error, and Run reports it
		fmt.Fprint(s.stderr, s.errStyle.Flows(report.Flows))
	}
	if s.Chart == nil {
		return nil
	}
	return atomicfile.Write(s.flags.chart, s.Chart.WriteSVG)
}

func (s *surveyor) print(report *stats.Report, asText func() string) {
	switch {
	case s.flags.csv:
		_ = s.csv.Write(report) // likewise
	case s.json:
		s.printJSON(report)
	default:
		fmt.Fprint(s.out, asText())
	}
	for _, name := range slices.Sorted(maps.Keys(report.MetricErrors)) {
		if !s.warned[name] {
			s.warned[name] = true
			s.notef("warning: the metric %s failed: %s", name, report.MetricErrors[name])
		}
	}
}

func (a *app) width() int {
	if columns, isTerminal := terminalWidth(a.stdout); isTerminal {
		return columns
	}
	return 80
}
