package lockfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// shortSum is how many digits of a file's sum a pin keeps.
const shortSum = 12

// A Pin says where a pack came from, and exactly what it holds.
type Pin struct {
	Version string // for people to read
	Source  string // as in [sources], with a path taken from the lock file's folder
	Commit  string // if the source is a repository
	Inside  string // in place of Source: the pinned pack whose source carried this one

	Hash  string            // decides whether files are the pack's
	Files map[string]string // the start of each file's sum, which only serves to name the file that differs

	Pos diag.Pos // where it was read
}

// Holding returns the pin with the hashes of some files.
func (p Pin) Holding(files archive.Files) Pin {
	p.Hash = files.Hash()
	p.Files = files.Sums()
	for file, sum := range p.Files {
		p.Files[file] = sum[:shortSum]
	}
	return p
}

// Verify says how files differ from those that are pinned, if they do.
func (p Pin) Verify(files archive.Files) error {
	found := p.Holding(files)
	if found.Hash == p.Hash {
		return nil
	}
	var changes []string
	for _, file := range files.Paths() {
		switch pinned, known := p.Files[file]; {
		case !known:
			changes = append(changes, file+" was added")
		case pinned != found.Files[file]:
			changes = append(changes, file+" was changed")
		}
	}
	for _, file := range slices.Sorted(maps.Keys(p.Files)) {
		if found.Files[file] == "" {
			changes = append(changes, file+" is missing")
		}
	}
	switch {
	case len(changes) == 0 || len(p.Files) == 0:
		return fmt.Errorf("its hash is %s, not %s", found.Hash, p.Hash)
	case len(changes) == 1:
		return fmt.Errorf("its hash is wrong, since %s", changes[0])
	}
	return fmt.Errorf("its hash is wrong, since %s (%d files differ)", changes[0], len(changes))
}
