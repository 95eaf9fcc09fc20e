package cli

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

// Polling sees new folders, editors' renames and network drives alike, and a pack has few files.
const watchInterval = 200 * time.Millisecond

// watchTests runs the tests whenever a file of theirs changes. It ends as the last run did.
func (a *app) watchTests(ctx context.Context, f *testFlags, packs []string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	roots := slices.Concat(packs, f.Packs, []string{cmp.Or(f.World, f.save)})
	for first := true; ; first = false {
		before := stampFiles(roots, f.lcov)
		t := a.newTester(f)
		err := t.run(packs)
		if err != nil && !errors.Is(err, errFound) {
			if first && t.folders == nil { // the command line is at fault, and no edit will mend it
				return err
			}
			a.notef("%v", err)
			err = errFound
		}
		for _, folder := range t.folders {
			if !slices.Contains(roots, folder) {
				roots = append(roots, folder)
				before = withNewFiles(before, stampFiles([]string{folder}, f.lcov))
			}
		}
		a.notef("waiting for a change; press Ctrl-C to stop")
		changed, ok := awaitChange(ctx, before, func() fileStamps { return stampFiles(roots, f.lcov) })
		if !ok {
			return err
		}
		a.notef("%s changed", changed)
	}
}

// fileStamps hold, by path, what changes when a file is saved.
type fileStamps map[string][2]int64

// stampFiles leaves out the file that the run itself writes, and what no pack reads, such as .git.
func stampFiles(roots []string, written string) fileStamps {
	stamps := fileStamps{}
	for _, root := range roots {
		if root == "" {
			continue
		}
		// What cannot be read has no stamp, and the next run says why.
		_ = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			path = filepath.Clean(path)
			isLeftover := err == nil && path != filepath.Clean(root) && loader.IsLeftover(entry.Name())
			if isLeftover && entry.IsDir() {
				return filepath.SkipDir
			}
			info, err := os.Stat(path)
			if err == nil && !info.IsDir() && !isLeftover && !isAmong(path, written) {
				stamps[path] = [2]int64{info.Size(), info.ModTime().UnixNano()}
			}
			return nil
		})
	}
	return stamps
}

func withNewFiles(known, found fileStamps) fileStamps {
	maps.Copy(found, known)
	return found
}

// awaitChange returns a file that differs from before, once the files have been still for a moment.
func awaitChange(ctx context.Context, before fileStamps, look func() fileStamps) (changed string, ok bool) {
	for {
		select {
		case <-ctx.Done():
			return "", false
		case <-time.After(watchInterval):
		}
		now := look()
		if changed != "" && maps.Equal(now, before) {
			return changed, true
		}
		for path := range withNewFiles(before, maps.Clone(now)) {
			if now[path] != before[path] {
				changed = path
			}
		}
		before = now
	}
}
