package cli

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

const (
	progressDelay    = 400 * time.Millisecond // short runs show no bar
	progressInterval = 100 * time.Millisecond
)

// A progress counts a run's work, and draws it from another goroutine.
type progress struct {
	done    atomic.Int64 // of the size
	counted atomic.Int64 // of the things that noun names
	noun    string
	note    atomic.Pointer[string] // follows the count
	visible bool
	stopped chan struct{}
	drawing sync.WaitGroup
}

// startProgress draws a bar if standard error is a terminal that results are not scrolling through.
// The size is that of all the work, or -1 if it is unknown.
func (a *app) startProgress(size int64, noun string, quiet bool) *progress {
	p := &progress{noun: noun, stopped: make(chan struct{})}
	p.note.Store(new(""))
	_, visible := terminalWidth(a.stderr)
	if _, scrolling := terminalWidth(a.stdout); visible && (quiet || !scrolling) && size != 0 {
		p.visible = true
		p.drawing.Go(func() { p.draw(a.stderr, size) })
	}
	return p
}

// startScan is startProgress for so many inputs of a history.
func (a *app) startScan(inputs uint64, quiet bool) *progress {
	return a.startProgress(int64(inputs), "input", quiet)
}

func (p *progress) count() {
	if p.visible { // an atomic add costs several percent of a request
		p.counted.Add(1)
	}
}

// setInputs says how far a scan has come.
func (p *progress) setInputs(inputs uint64) {
	if p.visible {
		p.done.Store(int64(inputs))
		p.counted.Store(int64(inputs))
	}
}

// stop erases the bar, if there is one.
func (p *progress) stop() {
	if p != nil {
		close(p.stopped)
		p.drawing.Wait()
	}
}

func (p *progress) draw(terminal io.Writer, size int64) {
	if !p.wait(progressDelay) {
		return
	}
	bar := progressbar.NewOptions64(size, progressbar.OptionSetWriter(terminal), progressbar.OptionSetWidth(30),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetPredictTime(size > 0))
	// A bar that cannot be drawn is no reason to stop the run, so its errors are dropped.
	for running := true; running; running = p.wait(progressInterval) {
		bar.Describe(render.Count(int(p.counted.Load()), p.noun) + *p.note.Load())
		read := p.done.Load()
		if size > 0 {
			read = min(read, size-1) // the last bytes are read well before their requests are done
		}
		_ = bar.Set64(read)
	}
	_ = bar.Clear()
}

// wait reports whether the run is still going after d.
func (p *progress) wait(d time.Duration) bool {
	select {
	case <-p.stopped:
		return false
	case <-time.After(d):
		return true
	}
}
