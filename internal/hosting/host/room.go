package host

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

const (
	// sizeStep is what an open world takes besides its state, and the step in which its memory is reserved.
	sizeStep = 64 << 10

	// A world is idle when it has no listener, and nobody has asked for it for so long.
	idleAfter       = 10 * time.Second
	idleAfterAtNeed = time.Second // when somebody is waiting for another to open
	patienceForRoom = 3 * time.Second
)

// errStarved refuses players while their world's clock cannot go on.
var errStarved = fmt.Errorf("%w, so the world's clock has stopped", memory.ErrFull)

// fit reserves the memory for a state of some size, in place of the last. It needs the turn.
func (w *World) fit(bytes int64) error {
	held := (bytes/sizeStep + 2) * sizeStep
	if held == w.held.Load() {
		return nil
	}
	if err := w.size.Resize(held); err != nil {
		return fmt.Errorf("%w: the world would take %d bytes, and one may have at most %d", err, bytes, w.host.Memory.MostForOne())
	}
	w.held.Store(held)
	return nil
}

// fitGrowth is fit within a turn, which gives nothing back since it may yet be undone.
func (w *World) fitGrowth(bytes int64) error {
	if bytes+sizeStep <= w.held.Load() {
		return nil
	}
	return w.fit(bytes)
}

// MakingRoom returns a reserve function for a world that somebody waits to open or to copy. When reserve is refused,
// it closes idle worlds, and waits a little for some to become so.
func (h *Host) MakingRoom(reserve func(bytes int64) error) func(bytes int64) error {
	return func(bytes int64) error {
		err := reserve(bytes)
		for started := time.Now(); err != nil && bytes < h.Memory.MostForOne() && time.Since(started) < patienceForRoom; {
			if idle, _ := h.idleWorlds(idleAfterAtNeed); len(idle) > 0 {
				idle[0].rest()
			} else {
				time.Sleep(idleAfterAtNeed / 10)
			}
			err = reserve(bytes)
		}
		return err
	}
}

// letGo gives back the memory of a world that has closed.
func (w *World) letGo() {
	w.turn.Lock()
	defer w.turn.Unlock()
	w.size.Release()
	w.held.Store(0)
}

// Trouble returns why the world's clock has stopped, or nil.
func (w *World) Trouble() error {
	if w.starved.Load() {
		return errStarved
	}
	return nil
}

// idleWorlds returns the largest first, and what they take together.
func (h *Host) idleWorlds(after time.Duration) (idle []*World, bytes int64) {
	sizes := map[*World]int64{}
	for _, w := range h.Open() {
		if w.feed.Listeners() == 0 && time.Since(time.Unix(0, w.asked.Load())) > after && !w.closing.Load() {
			idle = append(idle, w)
			sizes[w] = w.held.Load()
			bytes += sizes[w]
		}
	}
	slices.SortFunc(idle, func(a, b *World) int { return cmp.Compare(sizes[b], sizes[a]) })
	return idle, bytes
}

// relievePressure closes idle worlds when the pool fills up, unless they are too small to make a difference.
func (h *Host) relievePressure() {
	limit := h.Memory.Limit()
	h.every(time.Second/10, func() {
		select {
		case <-h.Memory.Pressure():
		case <-h.ctx.Done():
			return
		}
		idle, bytes := h.idleWorlds(idleAfter)
		for i := 0; i < len(idle) && bytes > limit/16 && (i == 0 || h.Memory.Used() > limit/2); i++ {
			idle[i].rest()
		}
	})
}

// rest closes an idle world. It opens again when it is asked for, or when there is plenty of room.
func (w *World) rest() {
	bytes := w.held.Load()
	err := w.closeThen(w.host.ctx, true, func(context.Context) error {
		w.host.shelf.put(w.Name, shelved{bytes: bytes})
		return nil
	})
	w.letGo()
	w.log.Info("closed an idle world, to spare memory", "bytes", bytes, "error", err)
}
