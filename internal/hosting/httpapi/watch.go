package httpapi

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// The folders are polled, which works alike on every system, on network and container mounts, and with
// editors that save by renaming.
const (
	watchInterval = 150 * time.Millisecond
	watchDepth    = 12 // links may lead in a circle
)

// A watcher keeps the worlds that run packs from the server's folders up to date with them.
type watcher struct {
	*Server
	folders, names []string // of all the packs on disk that it has met, so that a rename loses none

	packs   *history.Packs
	err     error
	applied map[int64]bool // the worlds that have had these
}

func (s *Server) watch(ctx context.Context) {
	w := &watcher{Server: s}
	w.read()
	if len(w.folders) == 0 {
		s.log.Warn("--watch has no folder to watch; name one with --pack")
		return
	}
	var loaded, last uint64 // a first change reads them again, in case they were saved meanwhile
	for ticks := time.Tick(watchInterval); ; {
		current := w.stamp()
		if current != loaded && current == last { // an editor may write in several steps
			w.read()
			loaded = current
		}
		last = current
		w.apply()
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (w *watcher) read() {
	var sources []*loader.Source
	sources, w.packs, w.err = w.readContent()
	w.applied = map[int64]bool{}
	for _, source := range sources {
		if source.OnDisk() && !slices.Contains(w.folders, source.Dir) {
			w.folders = append(w.folders, source.Dir)
		}
		if source.OnDisk() && !slices.Contains(w.names, source.Name) {
			w.names = append(w.names, source.Name)
		}
	}
}

// apply also reaches worlds that have opened since the last change.
func (w *watcher) apply() {
	for _, world := range w.host.Open() {
		if id := world.Archive.World; !w.applied[id] && hasAny(world, w.names) {
			_, err := w.reload(world, w.packs, w.err)
			_, refused := errors.AsType[diag.Problems](err)
			w.applied[id] = err == nil || refused
		}
	}
}

// stamp changes when a file in the folders does.
func (w *watcher) stamp() uint64 {
	sum := fnv.New64a()
	for _, folder := range w.folders {
		for _, name := range loader.RulePaths() {
			stampPath(sum, filepath.Join(folder, name), watchDepth)
		}
	}
	return sum.Sum64()
}

func stampPath(sum io.Writer, path string, depth int) {
	info, err := os.Stat(path)
	if err != nil || depth == 0 {
		return
	}
	if !info.IsDir() {
		fmt.Fprintln(sum, path, info.Size(), info.Mode(), info.ModTime().UnixNano())
		return
	}
	entries, _ := os.ReadDir(path) // loading says what is wrong with it
	for _, entry := range entries {
		if !loader.IsLeftover(entry.Name()) {
			stampPath(sum, filepath.Join(path, entry.Name()), depth-1)
		}
	}
}
