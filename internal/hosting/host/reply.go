package host

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

// A Reply is what came of a job.
type Reply struct {
	Seq      uint64    // of the world after it
	Outcomes []Outcome // one for each input
}

// An Outcome is what came of one input.
type Outcome struct {
	Results []engine.Result // as the sender may see them, with those of repeats and follow-ups
	// Receipt takes their place for an input that had been handled before. It is what AppendJSON gave then.
	Receipt []byte
}

// AppendJSON appends the results as JSON objects with commas between them.
func (o Outcome) AppendJSON(b []byte) []byte {
	for i := range o.Results {
		if i > 0 {
			b = append(b, ',')
		}
		b = o.Results[i].AppendJSON(b)
	}
	return append(b, o.Receipt...)
}
