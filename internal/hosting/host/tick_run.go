package host

import (
	"math"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
)

// A tickRun is the last batch of the log, if that is nothing but ticks. More ticks extend it, so that an idle world's
// log does not grow. It keeps only its first and last time, so it goes on only while the ticks keep an even pace.
type tickRun struct {
	entry            history.Entry // with no seq if there is no run
	slowest, fastest float64       // the milliseconds a tick that put every tick so far close enough to its time
}

func newTickRun(ticks history.Entry) tickRun {
	r := tickRun{entry: ticks, slowest: math.Inf(1)}
	r.passes(ticks.LastSeq(), ticks.LastTime())
	return r
}

// extend adds the ticks that come next, and reports whether they belong to the run.
func (r *tickRun) extend(ticks history.Entry) bool {
	if r.entry.Seq == 0 || !isAlike(&r.entry, &ticks) || !r.passes(ticks.Seq, ticks.UnixMS) || !r.passes(ticks.LastSeq(), ticks.LastTime()) {
		return false
	}
	r.entry.Repeat += ticks.Repeat
	r.entry.LastUnixMS = ticks.LastTime()
	return true
}

// passes reports whether an even pace up to a tick suits all before it, and narrows the paces that are left.
func (r *tickRun) passes(seq uint64, unixMS int64) bool {
	if seq == r.entry.Seq {
		return true
	}
	ticks := float64(seq - r.entry.Seq)
	pace := float64(unixMS-r.entry.UnixMS) / ticks
	suits := r.fastest <= pace && pace <= r.slowest
	r.fastest = max(r.fastest, pace-history.MaxTimeError/ticks)
	r.slowest = min(r.slowest, pace+history.MaxTimeError/ticks)
	return suits
}

// isAlike reports whether two entries are the same request from the same sender.
func isAlike(a, b *history.Entry) bool {
	return a.Packs == nil && b.Packs == nil && a.Sender == b.Sender && string(a.Request) == string(b.Request)
}
