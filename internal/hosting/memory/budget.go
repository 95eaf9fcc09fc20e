package memory

import (
	"errors"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// A budget is divided in sixteenths. What is left over is for garbage, for what is counted too low, and for
// the second copy of a world that is being reloaded.
const (
	poolSixteenths    = 6  // worlds and their work, as counted
	scriptsSixteenths = 2  // scripts that allocate much
	liveSixteenths    = 10 // the heap that is really in use, past which scripts and loads are refused
	heapSixteenths    = 11 // the heap with its garbage
)

// Divide returns the two parts of a budget of so many bytes.
func Divide(budget int64) (*Pool, *Gate) {
	part := budget / 16
	return NewPool(poolSixteenths * part), newGate(scriptsSixteenths*part, liveHeap()+liveSixteenths*part)
}

// HeapLimit returns what the Go runtime should keep within, in a process that has a budget.
func HeapLimit(budget int64) int64 { return liveHeap() + budget/16*heapSixteenths }

// OfMachine returns the least of the machine's memory, the cgroup's limit and the process's own.
func OfMachine() int64 {
	least := uint64(math.MaxInt64 / 2)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup, processLimit} {
		if bytes, err := limit(); err == nil { // any of them may not exist
			least = min(least, bytes)
		}
	}
	return int64(least)
}

// Catch must be deferred. It turns the panic with which a [Gate] stops a script into an error. Any other panic goes on.
func Catch(err *error) {
	cause := recover()
	if refusal, ok := cause.(error); ok && errors.Is(refusal, ErrFull) {
		*err = refusal
	} else if cause != nil {
		panic(cause)
	}
}
