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
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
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
	watching
	folders []string       // of all the packs on disk that it has met, so that a rename loses none
	applied map[int64]bool // the worlds that have had the last reading
}

// watching is what the watcher last found. Without a watcher it is nil.
type watching struct {
	reading
	names []string // of the packs in its folders
}

// warningsFor returns what check would say of the folders, if a world follows them.
func (w *watching) warningsFor(world *host.World) diag.Problems {
	if w == nil || !hasAny(world.Feed().Latest(), w.names) {
		return nil
	}
	return w.warnings
}

// willReload reports whether a world that starts from a state is going to be put under other packs.
func (w *watching) willReload(start history.State) bool {
	return w != nil && w.err == nil && start.Packs != nil && hasAny(start, w.names) && start.Packs.Digest != w.packs.Digest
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
	before := w.reading
	w.reading = w.readContent()
	if w.err == nil || textOf(w.err) != textOf(before.err) { // the same refusal is no news
		w.applied = map[int64]bool{}
	}
	for _, warning := range w.warnings {
		if !slices.Contains(before.warnings, warning) {
			w.log.Warn(warning.String())
		}
	}
	for _, source := range w.sources {
		if source.OnDisk() && !slices.Contains(w.folders, source.Dir) {
			w.folders = append(w.folders, source.Dir)
		}
		if source.OnDisk() && !slices.Contains(w.names, source.Name) {
			w.names = append(w.names, source.Name)
		}
	}
	w.watched.Store(new(w.watching))
}

// apply also reaches worlds that have opened since the last change.
func (w *watcher) apply() {
	for _, world := range w.host.Open() {
		if id := world.Archive.World; !w.applied[id] && hasAny(world.Feed().Latest(), w.names) {
			_, err := w.reload(world, w.packs, w.err)
			_, refused := errors.AsType[diag.Problems](err)
			w.applied[id] = err == nil || refused
		}
	}
}

// stamp changes when a file in the folders does. While the packs do not load, it also changes with the packs in the
// places where dependencies are looked for, since a missing one may arrive.
func (w *watcher) stamp() uint64 {
	sum := fnv.New64a()
	shelves := slices.Clone(w.options.Content.PackPaths)
	for _, folder := range w.folders {
		fmt.Fprintln(sum, namesIn(folder)) // a misplaced file gets a warning
		stampPath(sum, folder, 1)          // it may be a zip
		for _, name := range append(loader.RulePaths(), lockfile.Name) {
			stampPath(sum, filepath.Join(folder, name), watchDepth)
		}
		shelves = append(shelves, filepath.Join(folder, ".."), filepath.Join(folder, lockfile.Folder))
	}
	if w.err != nil {
		slices.Sort(shelves)
		for _, shelf := range slices.Compact(shelves) {
			stampShelf(sum, shelf)
		}
	}
	return sum.Sum64()
}

// stampShelf covers what gives the packs in a folder their names.
func stampShelf(sum io.Writer, shelf string) {
	for _, name := range append(namesIn(shelf), ".") {
		fmt.Fprintln(sum, name)
		stampPath(sum, filepath.Join(shelf, name, loader.ManifestFile), 1)
	}
}

func namesIn(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // loading says what is wrong with it
	for _, entry := range entries {
		if !loader.IsLeftover(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names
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
	for _, name := range namesIn(path) {
		stampPath(sum, filepath.Join(path, name), depth-1)
	}
}
