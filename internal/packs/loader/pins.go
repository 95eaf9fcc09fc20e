package loader

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
)

// A lockedFolder is a pack's folder that has a lock file.
type lockedFolder struct {
	dir  string
	lock lockfile.Lock
}

// Pin returns what a lock file says of the pack, and whether it was found through one.
func (s *Source) Pin() (lockfile.Pin, bool) { return s.pin, s.pin.Hash != "" }

// FetchCommand returns the command that gets the packs which a folder's lock file pins, in quotes.
func FetchCommand(dir string) string {
	if strings.ContainsAny(dir, " '") {
		dir = strconv.Quote(dir)
	}
	if dir == "." {
		return `"sandboxctl fetch"`
	}
	return `"sandboxctl fetch --to ` + dir + `"`
}

// readLocks notes the lock file of a pack, and those of the modpacks that it lies in.
func (s *search) readLocks(of *Source) {
	for dir := of.Dir; ; dir = filepath.Join(dir, "..", "..") {
		if folder := s.lockedFolder(dir); len(folder.lock) > 0 {
			of.locks = append(of.locks, folder)
		}
		if filepath.Base(Absolute(filepath.Join(dir, ".."))) != MembersFolder {
			return
		}
	}
}

func (s *search) lockedFolder(dir string) lockedFolder {
	if i := slices.IndexFunc(s.locks, func(seen lockedFolder) bool { return Absolute(seen.dir) == Absolute(dir) }); i >= 0 {
		return s.locks[i]
	}
	lock, problems := lockfile.Read(s.mounts.open(dir).FS, filepath.Join(dir, lockfile.Name))
	s.problems = append(s.problems, problems...)
	s.locks = append(s.locks, lockedFolder{dir, lock})
	return lockedFolder{dir, lock}
}

func pinning(folders []lockedFolder, name string) (lockedFolder, bool) {
	for _, folder := range folders {
		if _, ok := folder.lock[name]; ok {
			return folder, true
		}
	}
	return lockedFolder{}, false
}

// findPinned reads a dependency if a lock file pins it, and reports whether one does. No other pack
// of that name stands in for one that is pinned but not there.
func (s *search) findPinned(of *Source, name string) bool {
	folder, ok := pinning(slices.Concat(of.locks, s.locks), name)
	if !ok {
		return false
	}
	remedy := "run " + FetchCommand(folder.dir)
	if info, err := os.Stat(folder.dir); err != nil || !info.IsDir() {
		remedy = "get the bundle again"
	}
	dir := filepath.Join(folder.dir, lockfile.Folder, name)
	if !s.mounts.isFolder(dir) {
		of.adviseOn(name, fmt.Sprintf("%s pins it, so %s", lockfile.Name, remedy))
		return true
	}
	source, problems := Read(s.mounts.open(dir).FS, dir, name)
	source.onDisk = true
	source.pin = folder.lock[name]
	source.fetched = true
	source.locks = []lockedFolder{folder}
	if err := verify(source.FS, source.pin); err != nil {
		source.unreadable = true
		problems.Errorf(source.pin.Pos, "the pack %q in %s is not as it is pinned here: %v; to undo that, %s", name, dir, err, remedy)
	}
	if source.Name != name {
		problems.Errorf(source.namePos(), "the pack is called %q, but is pinned as %q", source.Name, name)
		source.Name = name
	}
	if origin, ok := of.Origins[name]; ok && of.Dir == folder.dir && source.pin.Source != "" && origin.Address != source.pin.Source {
		problems.Warnf(origin.Pos, "%s pins %q from another source, %s; to follow this one, %s", lockfile.Name, name, source.pin.Source, remedy)
	}
	s.add(source, problems)
	return true
}

func verify(fsys fs.FS, pin lockfile.Pin) error {
	files, err := archive.ReadFolder(fsys, nil)
	if err != nil {
		return err
	}
	return pin.Verify(files)
}

// checkPinsAgree keeps the order in which packs are named from deciding which of two pinned copies is loaded.
func (s *search) checkPinsAgree(of, dependency *Source) {
	folder, ok := pinning(of.locks, dependency.Name)
	loaded, isPinned := dependency.Pin()
	if wanted := folder.lock[dependency.Name]; ok && isPinned && wanted.Hash != loaded.Hash {
		s.problems.Errorf(wanted.Pos, "the pack %q is pinned to other files at %v; update both, or name the copy to load with --pack", dependency.Name, loaded.Pos)
	}
}

// adviseOn says how to supply a dependency, should it turn out to be missing.
func (s *Source) adviseOn(name, advice string) {
	if s.adviceOn == nil {
		s.adviceOn = map[string]string{}
	}
	s.adviceOn[name] = advice
}
