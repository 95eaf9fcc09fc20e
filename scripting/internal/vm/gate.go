package vm

// A Gate is as package scripting describes it. Do panics with a [Refusal] if it gives an error.
type Gate interface {
	Enter(need, want int64) (allowed int64, err error)
	Leave(allowed int64)
	Check() error
}

// A Refusal is a gate's error, as the value of a panic.
type Refusal struct{ Err error }

func (r Refusal) Error() string { return r.Err.Error() }
func (r Refusal) Unwrap() error { return r.Err }

// ungatedBytes is what one call may allocate without entering the gate, and a thread's calls between two checks.
const ungatedBytes = 4 << 20

// A passage is a thread's way through its gate.
type passage struct {
	gate      Gate
	granted   int64 // the budget's memory when the call began
	allowed   int64 // by the gate
	floor     int64 // the budget's memory below which the gate has a say
	unchecked int64 // allocated since the last check
}

func (p *passage) begin(gate Gate, granted int64) {
	if p.unchecked > ungatedBytes {
		p.unchecked = 0
		if err := gate.Check(); err != nil {
			panic(Refusal{err})
		}
	}
	p.gate = gate
	p.granted = granted
	p.floor = max(granted-ungatedBytes, 0)
}

// pass is called when the memory that is left has fallen below the floor.
func (p *passage) pass(left int64) (err error) {
	p.leave()
	p.allowed, err = p.gate.Enter(p.granted-left, p.granted)
	p.floor = p.granted - p.allowed
	return err
}

func (p *passage) leave() {
	if p.allowed > 0 {
		p.gate.Leave(p.allowed)
		p.allowed = 0
	}
}

func (p *passage) end(left int64) {
	p.leave()
	*p = passage{unchecked: p.unchecked + p.granted - left}
}
