// Package atomicfile replaces files so that a crash or a full disk leaves either
// the old content or the new, and keeps two programs from replacing the same one.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what write produces; the writer is
// buffered. A symbolic link is followed, and an existing file keeps its
// permissions. A folder, a device, a pipe and a read-only file are refused.
//
// After an error or a panic the old file is whole and no temporary file is
// left. The one exception says so: the new file is in place, but its folder
// could not be synced.
func Write(path string, write func(io.Writer) error) error {
	return atTarget(path, func(target string) error { return replace(target, false, write) })
}

// WriteSecret is [Write] for a file that only its owner may read, whatever its permissions were.
func WriteSecret(path string, write func(io.Writer) error) error {
	return atTarget(path, func(target string) error { return replace(target, true, write) })
}

// atTarget acts on the file that path leads to, if that may be replaced.
func atTarget(path string, act func(target string) error) error {
	err := checkReplaceable(path)
	if err == nil {
		err = act(followLinks(path))
	}
	if system, ok := errors.AsType[*fs.PathError](err); ok {
		err = system.Err // the name of a draft or a lock means nothing to the user
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// checkReplaceable honours the file's own protection, which a rename would ignore.
func checkReplaceable(path string) error {
	switch info, err := os.Stat(path); {
	case path == "":
		return errors.New("the file name is empty")
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is a folder, pipe, socket or device, not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		return fmt.Errorf("it is read-only: %w", fs.ErrPermission)
	}
	return checkAccess(path)
}

// followLinks also follows a link whose target does not exist yet. The links must form no loop.
func followLinks(path string) string {
	dir, name := filepath.Split(path)
	folder, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
	if err != nil {
		return path
	}
	link, err := os.Readlink(path)
	if err != nil {
		return filepath.Join(folder, name)
	}
	if !filepath.IsAbs(link) {
		link = folder + string(filepath.Separator) + link // filepath.Join would drop a ".." that follows another link
	}
	return followLinks(link)
}
