package memory_test

import (
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

const mib = 1 << 20

// fill grows a new account until it is refused.
func fill(pool *memory.Pool) (hold *memory.Hold, bytes int64) {
	hold = pool.NewLastingAccount().NewHold()
	for hold.Resize(bytes+mib) == nil {
		bytes += mib
	}
	return hold, bytes
}

func TestTheGreedyAreRefusedAndTheSmallAreNot(t *testing.T) {
	pool := memory.NewPool(1000 * mib)
	first, bytes := fill(pool)
	assert.Equal(t, pool.MostForOne(), bytes)
	require.Len(t, pool.Pressure(), 1)
	for range 10 {
		fill(pool)
	}
	assert.NoError(t, pool.NewLastingAccount().NewHold().Resize(3*mib), "a small world")
	assert.NoError(t, pool.NewAccount().NewHold().Resize(50*mib), "work")
	assert.NoError(t, first.Resize(bytes-1), "shrinking is never refused")

	before := pool.Used()
	first.Release()
	assert.Equal(t, before-(bytes-1), pool.Used())
}

func TestAScriptCannotHaveMoreThanTheGate(t *testing.T) {
	_, gate := memory.Divide(64 * mib)
	allowed, err := gate.Enter(5*mib, 64*mib)
	require.NoError(t, err)
	assert.EqualValues(t, 8*mib, allowed)
	gate.Leave(allowed)
	_, err = gate.Enter(9*mib, 64*mib)
	assert.ErrorIs(t, err, memory.ErrFull)
}

func TestTheGateNoticesMemoryThatNobodyCounted(t *testing.T) {
	_, gate := memory.Divide(64 * mib)
	uncounted := make([]byte, 60*mib)
	runtime.GC()
	assert.ErrorIs(t, gate.Check(), memory.ErrFull)
	runtime.KeepAlive(uncounted)
	assert.NoError(t, gate.Check(), "it is garbage now")
}

func TestCatchTakesOnlyRefusals(t *testing.T) {
	run := func(cause error) (err error) {
		defer memory.Catch(&err)
		panic(cause)
	}
	assert.ErrorIs(t, run(fmt.Errorf("in a script: %w", memory.ErrFull)), memory.ErrFull)
	assert.Panics(t, func() { _ = run(errors.New("a bug")) })
}
