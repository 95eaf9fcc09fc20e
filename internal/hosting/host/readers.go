package host

import (
	"context"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

// maxReaders is how many replays, views and consoles one world may run at once.
const maxReaders = 4

// readers share a world's places for long reads. Each is a queue, first come first served.
type readers struct {
	all      chan struct{}
	operator chan struct{} // one short of all, so that players always have a place
}

func newReaders() readers {
	return readers{all: make(chan struct{}, maxReaders), operator: make(chan struct{}, maxReaders-1)}
}

// Read runs work that may be long, such as a replay, once few enough others are running in this world.
// Under a context from [Allowance.Paying], that player pays for its time. A player has one read at a time
// running or in the world's queue, so players take turns however many each one asks for. Work must not call Read.
func (w *World) Read(ctx context.Context, work func() error) error {
	return w.ReadAndWait(ctx, func() (time.Duration, error) { return 0, work() })
}

// ReadAndWait is Read for work that spends a part of its time waiting, which it returns and does not pay for.
func (w *World) ReadAndWait(ctx context.Context, work func() (waited time.Duration, err error)) (err error) {
	defer memory.Catch(&err)
	payer := payerOf(ctx)
	own := w.readers.operator
	if payer != nil {
		own = payer.reading
	}
	for _, queue := range [...]chan struct{}{own, w.readers.all} {
		select {
		case queue <- struct{}{}:
			defer func() { <-queue }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	started := time.Now()
	var waited time.Duration
	defer func() { payer.OweTime(time.Since(started) - waited) }() // a script that finds no memory ends in a panic
	waited, err = work()
	return err
}
