// Package archive holds a pack's files in memory, on their way from a zip, a folder or a repository.
// Whatever they come from, a [Collector] holds them to the same rules and limits, so that any [Files] can be
// written under a folder on any system without leaving it.
package archive

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Files are contents by slash-separated path.
type Files map[string][]byte

// Paths returns the paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// Size returns the bytes of all the contents.
func (f Files) Size() (size int64) {
	for _, data := range f {
		size += int64(len(data))
	}
	return size
}

// Under returns the files inside a folder, by their paths within it.
func (f Files) Under(folder string) Files {
	inner := Files{}
	for file, data := range f {
		if rest, ok := strings.CutPrefix(file, folder+"/"); ok {
			inner[rest] = data
		}
	}
	return inner
}

// Sums returns the SHA-256 of each file, in hexadecimal. In text, CRLF counts as LF: git turns one into the
// other as it checks files out, and packs read the same with either. As in git, text is what has no zero byte.
func (f Files) Sums() map[string]string {
	sums := map[string]string{}
	for file, data := range f {
		if bytes.IndexByte(data, 0) < 0 {
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		}
		sum := sha256.Sum256(data)
		sums[file] = hex.EncodeToString(sum[:])
	}
	return sums
}

// Hash returns the SHA-256 of the files' sums, listed in order of path as sha256sum would print them.
func (f Files) Hash() string {
	sums := f.Sums()
	hash := sha256.New()
	for _, file := range f.Paths() {
		fmt.Fprintf(hash, "%s  %s\n", sums[file], file)
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}

// WriteFolder writes the files into a new folder.
func (f Files) WriteFolder(dir string) error {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for file, data := range f {
		local, err := filepath.Localize(file)
		if err != nil {
			return fmt.Errorf("this system has no file name such as %q", file)
		}
		target := filepath.Join(dir, local)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// ReadFolder reads the files of a file system, but for leftovers and the paths that skip names, which may be nil.
// It follows symbolic links as far as the file system does.
func ReadFolder(fsys fs.FS, skip func(path string) bool) (Files, error) {
	var c Collector
	files := Files{}
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		entries, err := fs.ReadDir(fsys, folders[0])
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			name := path.Join(folders[0], entry.Name())
			if IsLeftover(entry.Name()) || skip != nil && skip(name) {
				continue
			}
			info, err := fs.Stat(fsys, name)
			if err != nil && entry.Type() == fs.ModeSymlink {
				return nil, fmt.Errorf("%q is a symbolic link that leads to no file in the pack; put a copy in its place", name)
			}
			if err != nil {
				return nil, err
			}
			isFile, err := c.Admit(name, info.Mode(), uint64(info.Size()))
			if err != nil {
				return nil, err
			}
			if !isFile {
				folders = append(folders, name)
				continue
			}
			files[name], err = fs.ReadFile(fsys, name)
			if err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// IsLeftover reports whether a file name is one that editors, archivers or systems leave behind.
func IsLeftover(name string) bool {
	lower := strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") || strings.HasPrefix(name, "~$") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(name, ":Zone.Identifier") ||
		slices.Contains([]string{".swp", ".swo", ".bak", ".orig", ".rej", ".tmp"}, path.Ext(lower)) ||
		slices.Contains([]string{"thumbs.db", "desktop.ini", "__macosx", "icon\r"}, lower)
}
