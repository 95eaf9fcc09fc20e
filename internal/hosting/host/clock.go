package host

import (
	"errors"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
)

// Ticks that change nothing but the time are held back for this long, unless somebody reads the world.
// A crash loses them, which nobody can tell.
const (
	quietWithListeners = time.Second
	quietAlone         = 30 * time.Second
)

// maxLateTicks is how many ticks a world makes up for after a delay. Any more are skipped.
const maxLateTicks = 4

var tickInput = Input{Entry: batch.Entry{Request: engine.Tick{}, Repeat: 1}, Text: []byte(history.ClockTick)}

type clock struct {
	running bool
	due     time.Time
	heard   time.Time // when ticks were last written
	timer   *time.Timer
}

// wind starts the clock, unless it is running or the world is paused. It needs the turn.
func (w *World) wind() {
	c := &w.clock
	if c.running || w.host.TickRate == 0 || w.draft.World.Paused() {
		return
	}
	now := time.Now()
	interval := time.Duration(float64(time.Second) / w.host.TickRate)
	c.due = c.due.Add(interval)
	if now.Sub(c.due) > maxLateTicks*interval {
		c.due = now.Add(interval)
	}
	c.running = true
	if c.timer == nil {
		c.timer = time.AfterFunc(c.due.Sub(now), w.tick)
	} else {
		c.timer.Reset(c.due.Sub(now))
	}
}

func (w *World) tick() {
	_, err := w.take(func(d *delta) error {
		c := &w.clock
		c.running = false
		w.apply(d, tickInput, history.Sender{}, nil)
		patience := quietAlone
		if w.feed.Listeners() > 0 {
			patience = quietWithListeners
		}
		d.quiet = d.journal.isEmpty() && time.Since(c.heard) < patience
		if !d.quiet {
			c.heard = time.Now()
		}
		return nil
	})
	starved := errors.Is(err, memory.ErrFull) // any other error is that the world has closed, which stops the clock
	if w.starved.Swap(starved) != starved && starved {
		w.log.Warn("the world's clock has stopped, and its players are refused", "cause", err)
	}
	if starved {
		w.tickLater()
	}
}

// tickLater has a tick that was refused tried again.
func (w *World) tickLater() {
	w.turn.Lock()
	defer w.turn.Unlock()
	w.clock.running = true
	w.clock.timer.Reset(time.Second)
}
