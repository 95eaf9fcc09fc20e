package batch

import "github.com/sandboxctl/sandboxctl/engine"

// maxReceiptBytes bounds what one run remembers. The oldest IDs are forgotten first.
const maxReceiptBytes = 256 << 20

// Receipts are the results of a local run's entries, by request_id. A server keeps its own in its store.
// The zero value is ready to use.
type Receipts struct {
	byID  map[string]*Receipt
	order []*Receipt
	bytes int64
}

// A Receipt is what came of the first entry with some ID.
type Receipt struct {
	Results []engine.Result

	id    string
	bytes int64
	owner *Receipts
}

// Claim returns the receipt of an ID, and whether it is new, in which case the caller must send the
// entry and add its results. An entry with no ID is always new, and has a nil receipt, which keeps nothing.
func (r *Receipts) Claim(id string) (receipt *Receipt, isNew bool) {
	if id == "" {
		return nil, true
	}
	if known := r.byID[id]; known != nil {
		return known, false
	}
	for r.bytes > maxReceiptBytes {
		r.forgetOldest()
	}
	if r.byID == nil {
		r.byID = map[string]*Receipt{}
	}
	receipt = &Receipt{id: id, owner: r}
	r.byID[id] = receipt
	r.order = append(r.order, receipt)
	receipt.count(int64(len(id)) + 128)
	return receipt, true
}

func (r *Receipts) forgetOldest() {
	oldest := r.order[0]
	r.order[0] = nil
	r.order = r.order[1:]
	r.bytes -= oldest.bytes
	delete(r.byID, oldest.id)
}

// Add keeps a result, unless the receipt alone has reached the limit.
func (r *Receipt) Add(result engine.Result) {
	if r != nil && r.bytes <= maxReceiptBytes {
		r.Results = append(r.Results, result)
		r.count(result.Bytes())
	}
}

func (r *Receipt) count(bytes int64) {
	r.bytes += bytes
	r.owner.bytes += bytes
}
