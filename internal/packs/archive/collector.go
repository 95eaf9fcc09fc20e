package archive

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Limits on one pack, or on one bundle with all that it holds.
const (
	MaxPackedBytes = 64 << 20 // of a zip, or of what git downloads
	MaxBytes       = 128 << 20
	MaxFiles       = 10_000
	MaxPathBytes   = 512

	maxEntries = 10 * MaxFiles // folders and leftovers included
)

// A Collector judges the entries of an archive one by one, before any is unpacked. The zero value is ready.
type Collector struct {
	entries, files int
	bytes          uint64
	seen           map[string]entry // by folded path
}

type entry struct {
	path   string
	isFile bool
}

// Admit reports whether an entry is a file to keep, which a folder or a leftover is not. The error is for an entry
// that could lead out of the pack's folder, that some system would take for another, or that is past a limit.
func (c *Collector) Admit(name string, mode fs.FileMode, size uint64) (keep bool, err error) {
	c.entries++
	parts := strings.Split(name, "/")
	switch {
	case c.entries > maxEntries:
		return false, fmt.Errorf("it has more than %d files and folders, which is the limit", maxEntries)
	case len(name) > MaxPathBytes:
		return false, fmt.Errorf("the path %.40q... is longer than %d bytes, which is the limit", name, MaxPathBytes)
	case slices.Contains(parts, "..") || parts[0] == "" || strings.Index(name, ":") == 1:
		return false, fmt.Errorf("the path %q leads outside the pack's folder", name)
	case slices.ContainsFunc(parts, IsLeftover):
		return false, nil
	case mode&fs.ModeSymlink != 0:
		return false, fmt.Errorf("%q is a symbolic link, which could lead outside the pack's folder", name)
	case !mode.IsDir() && !mode.IsRegular():
		return false, fmt.Errorf("%q is a pipe, socket or device, not a regular file", name)
	case slices.ContainsFunc(parts, func(part string) bool { return !IsPortable(part) }):
		return false, fmt.Errorf(`the path %q must be UTF-8, without \, : or control characters, and no name in it may end in a dot or a space`, name)
	case mode.IsDir():
		return false, nil
	case c.files == MaxFiles:
		return false, fmt.Errorf("it has more than %d files, which is the limit", MaxFiles)
	case size > MaxBytes-c.bytes:
		return false, fmt.Errorf("with %q its files hold more than %d MiB, which is the limit", name, MaxBytes>>20)
	}
	c.files++
	c.bytes += size
	return true, c.claim(name)
}

// claim takes the path of a file, and those of the folders above it.
func (c *Collector) claim(file string) error {
	if c.seen == nil {
		c.seen = map[string]entry{}
	}
	for e := (entry{file, true}); e.path != "."; e = (entry{path.Dir(e.path), false}) {
		key := Fold(e.path)
		switch earlier, taken := c.seen[key]; {
		case !taken:
			c.seen[key] = e
		case earlier.path != e.path:
			return fmt.Errorf("%q and %q differ only by case or accents' encoding, so some systems take them for one", earlier.path, e.path)
		case earlier.isFile || e.isFile:
			return fmt.Errorf("it has %q twice", e.path)
		default:
			return nil
		}
	}
	return nil
}

// Fold returns the same text for any two names that a file system may take for one.
func Fold(name string) string { return cases.Fold().String(norm.NFC.String(name)) }

// IsPortable reports whether a name means one file or folder on every system, and is no leftover.
func IsPortable(name string) bool {
	return name != "" && utf8.ValidString(name) && !IsLeftover(name) && name == strings.TrimRight(name, ". ") &&
		!strings.ContainsAny(name, `/\:`) && !strings.ContainsFunc(name, unicode.IsControl)
}
