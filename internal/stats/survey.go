package stats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// ReloadCause is the cause of what a change of packs did.
const ReloadCause = "reload"

// A FlowRow is all that one cause made and destroyed of an item, with each request counted net.
type FlowRow struct {
	Item      string `json:"item"`
	Cause     string `json:"cause"`         // a request's type, or ReloadCause
	Pack      string `json:"pack,omitzero"` // if a script did it
	Made      int    `json:"made"`
	Destroyed int    `json:"destroyed"`
}

type flowKey struct{ item, cause, pack string }

// A Survey follows a world over time, by the results of an [engine.WorldState.Audited] state. Its memory does not
// grow with their number.
type Survey struct {
	Query
	Flows  bool
	Every  int64        // if above 0, Sample gets a report after each tick whose number divides by it
	Sample func(Report) // but for the last state, whose report End returns
	Chart  *Chart       // if given, it gets the samples; without Every it chooses its own

	flows  map[flowKey]*FlowRow
	due    bool   // a sample waits for the follow-ups of its tick
	dueSeq uint64 // of that tick
}

// IsOverTime reports whether the survey needs more than the last state.
func (s *Survey) IsOverTime() bool { return s.Flows || s.Every > 0 || s.Chart != nil }

// Observe takes each result in turn, with the seq of its input in a served world.
func (s *Survey) Observe(result *engine.Result, seq uint64) {
	audit := result.Audit
	if audit == nil {
		return
	}
	_, isTick := result.Request.(engine.Tick)
	if s.due && (isTick || !result.FollowUp) {
		s.takeSample(audit.Before)
	}
	if isTick {
		s.due = s.wants(audit.Before.Ticks() + 1)
		s.dueSeq = seq
	}
	for _, flow := range audit.Flows {
		s.addFlow(flowKey{flow.Item, result.Request.Type(), flow.Pack}, flow.Count)
	}
}

// ObserveReload takes the states around a change of packs.
func (s *Survey) ObserveReload(before, after engine.WorldState) {
	if s.due {
		s.takeSample(before)
	}
	changes := map[string]int{}
	for _, transfer := range after.TransfersSince(before) {
		changes[transfer.Item] += transfer.Count
	}
	for item, count := range changes {
		s.addFlow(flowKey{item: item, cause: ReloadCause}, count)
	}
}

// End returns the report of the last state, which is also the last sample.
func (s *Survey) End(world engine.WorldState, seq uint64) Report {
	report := s.Report(world)
	if s.Every > 0 {
		report.Seq = seq
	}
	if s.Chart != nil {
		s.Chart.add(&report, s.Items)
	}
	if s.Flows {
		report.Flows = s.flowRows()
	}
	return report
}

func (s *Survey) wants(tick int64) bool {
	if s.Every > 0 {
		return tick%s.Every == 0
	}
	return s.Chart != nil && s.Chart.wants(tick)
}

func (s *Survey) takeSample(world engine.WorldState) {
	s.due = false
	report := s.Report(world)
	report.Seq = s.dueSeq
	if s.Chart != nil && s.Chart.wants(report.Tick/max(s.Every, 1)) {
		s.Chart.add(&report, s.Items)
		s.Chart.thin(max(s.Every, 1))
	}
	if s.Every > 0 {
		s.Sample(report)
	}
}

func (s *Survey) addFlow(key flowKey, count int) {
	if !s.Flows || count == 0 || !s.Items.Has(key.item) {
		return
	}
	row := s.flows[key]
	if row == nil {
		if s.flows == nil {
			s.flows = map[flowKey]*FlowRow{}
		}
		row = &FlowRow{Item: key.item, Cause: key.cause, Pack: key.pack}
		s.flows[key] = row
	}
	row.Made += max(count, 0)
	row.Destroyed += max(-count, 0)
}

func (s *Survey) flowRows() []FlowRow {
	rows := make([]FlowRow, 0, len(s.flows))
	for _, row := range s.flows {
		rows = append(rows, *row)
	}
	slices.SortFunc(rows, func(a, b FlowRow) int {
		return cmp.Or(strings.Compare(a.Item, b.Item), strings.Compare(a.Cause, b.Cause), strings.Compare(a.Pack, b.Pack))
	})
	return rows
}
