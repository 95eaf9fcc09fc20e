package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
)

// A Mount stands at a path in place of what the disk has there.
type Mount struct {
	FS   fs.FS
	Name string // of the pack at its root, unless its manifest says otherwise
}

// mounts open folders by path, be they on the disk or not. A zip is a folder too, so "mods.zip/packs/ores" is a path.
type mounts map[string]Mount // by absolute path

// open returns the folder at a path, which need not exist.
func (m mounts) open(dir string) Mount {
	full := Absolute(dir)
	for above := range upFrom(full) {
		mount, ok := m[above]
		if !ok {
			continue
		}
		if above == full {
			return mount
		}
		within, _ := filepath.Rel(above, full) // one lies in the other
		if inner, err := fs.Sub(mount.FS, filepath.ToSlash(within)); err == nil {
			return Mount{inner, filepath.Base(full)}
		}
	}
	return Mount{os.DirFS(dir), filepath.Base(full)}
}

func (m mounts) isFolder(dir string) bool {
	info, err := fs.Stat(m.open(dir).FS, ".")
	return err == nil && info.IsDir()
}

// mountZip unpacks the file that a path names or leads through, and reports whether there is one.
func (m mounts) mountZip(path string) (bool, error) {
	for file := range upFrom(filepath.Clean(path)) {
		info, err := os.Stat(file)
		if err != nil {
			continue
		}
		if !info.Mode().IsRegular() {
			break
		}
		if _, ok := m[Absolute(file)]; ok {
			return true, nil
		}
		files, name, err := ReadZip(file)
		if errors.Is(err, archive.ErrNotZip) && !hasExtension(file, ".zip") {
			return false, fmt.Errorf("%s: is a file, but packs are folders or zips", file)
		}
		if err != nil {
			return false, errors.New(FileProblem(file, err).String())
		}
		m[Absolute(file)] = Mount{files.FS(), name}
		return true, nil
	}
	return false, nil
}

// ReadZip returns the files of the pack in a zip, and the name that it has unless its manifest gives one.
// The pack may be at the top of the zip, or in the only folder there.
func ReadZip(file string) (files archive.Files, name string, err error) {
	files, err = archive.OpenZip(file)
	if err != nil {
		return nil, "", err
	}
	if len(files) == 0 {
		return nil, "", errors.New("the zip has no files")
	}
	top, _, _ := strings.Cut(files.Paths()[0], "/")
	inner := files.Under(top)
	isPart := ruleFolders[top] != nil || slices.Contains(otherNames, top) || top == MembersFolder
	isPack := !isPart || inner[manifestFile] != nil || inner[lockfile.Name] != nil
	if len(inner) == len(files) && isPack {
		return inner, top, nil
	}
	return files, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), nil
}

// upFrom yields a clean path and each folder above it.
func upFrom(path string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
	}
}

// Absolute returns a path from the root, or the path as it is if the working directory is unknown.
func Absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
