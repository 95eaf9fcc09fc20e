package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const maxLinks = 40

// target is the regular file that a path leads to, or will lead to.
type target struct {
	folder, name string
	info         fs.FileInfo // nil if the file does not exist yet
	secret       bool        // only its owner may read it
}

func (t target) path() string { return filepath.Join(t.folder, t.name) }

// resolve follows symbolic links, also one whose target does not exist yet.
func resolve(path string) (target, error) {
	info, err := os.Stat(path)
	switch {
	case path == "":
		return target{}, errors.New("the file name is empty")
	case errors.Is(err, fs.ErrNotExist):
		info = nil
	case err != nil:
		return target{}, cause(err)
	case info.IsDir():
		return target{}, errors.New("it is a folder; give a file name")
	case !info.Mode().IsRegular():
		return target{}, errors.New("it is a pipe, socket or device, not a regular file")
	}
	for range maxLinks {
		dir, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if err != nil {
			return target{}, fmt.Errorf("folder %s: %w", filepath.Clean(dir), cause(err))
		}
		t := target{folder: folder, name: name, info: info}
		if !isLink(t.path()) {
			return t, nil
		}
		path, err = os.Readlink(t.path())
		if err != nil {
			return target{}, cause(err)
		}
		if !filepath.IsAbs(path) {
			// Not filepath.Join, which would drop a ".." that follows another link.
			path = folder + string(filepath.Separator) + path
		}
	}
	return target{}, errors.New("too many symbolic links")
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// resolveWritable also honours the file's own protection, which a rename would ignore.
func resolveWritable(path string) (target, error) {
	t, err := resolve(path)
	if err != nil || t.info == nil {
		return t, err
	}
	if t.info.Mode().Perm()&0o222 == 0 {
		return t, fmt.Errorf("it is read-only: %w", fs.ErrPermission)
	}
	f, err := os.OpenFile(t.path(), os.O_WRONLY, 0)
	if err != nil {
		return t, cause(err)
	}
	return t, f.Close()
}
