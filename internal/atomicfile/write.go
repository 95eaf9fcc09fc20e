// Package atomicfile replaces files so that a crash or a full disk leaves either
// the old content or the new, and keeps two programs from replacing the same one.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// Write replaces the file at path with what write produces; the writer is
// buffered. A symbolic link is followed, and an existing file keeps its
// permissions. A folder, a device, a pipe and a read-only file are refused.
//
// After an error or a panic the old file is whole and no temporary file is
// left. The one exception says so: the new file is in place, but its folder
// could not be synced.
func Write(path string, write func(io.Writer) error) error {
	d, err := newDraft(path)
	if err != nil {
		return failure("write", path, err)
	}
	defer d.discard()
	if err := d.publish(write); err != nil {
		return failure("write", path, d.hideName(err))
	}
	if err := syncFolder(d.target.folder); err != nil {
		return fmt.Errorf("%s is written, but may not survive a power cut: %w", path, cause(err))
	}
	return nil
}

// CheckWritable returns the error with which [Write] would refuse path, so that
// a long run can fail before it starts. It leaves nothing behind.
func CheckWritable(path string) error {
	d, err := newDraft(path)
	if err != nil {
		return failure("write", path, err)
	}
	d.discard()
	return nil
}

// draft is a temporary file beside the file that it is to replace.
type draft struct {
	file   *os.File
	target target
}

func newDraft(path string) (*draft, error) {
	t, err := resolve(path)
	if err != nil {
		return nil, err
	}
	if err := t.checkWritable(); err != nil {
		return nil, err
	}
	// os.CreateTemp would ignore the umask. A private file's draft is private from the start.
	perm := fs.FileMode(0o666)
	if t.info != nil {
		perm = t.info.Mode().Perm()
	}
	name := filepath.Join(t.folder, ".sandboxctl-"+rand.Text()+".tmp")
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, fmt.Errorf("cannot create a file in %s: %w", t.folder, cause(err))
	}
	return &draft{file: file, target: t}, nil
}

func (d *draft) publish(write func(io.Writer) error) error {
	if old := d.target.info; old != nil {
		// Restores bits that the umask took. Where this fails, as on FAT, the draft
		// is still no more open than the old file.
		_ = d.file.Chmod(old.Mode().Perm())
	}
	w := bufio.NewWriterSize(d.file, 64<<10)
	if err := write(w); err != nil {
		return err
	}
	for _, step := range []func() error{w.Flush, d.file.Sync, d.file.Close} {
		if err := step(); err != nil {
			return err
		}
	}
	return cause(os.Rename(d.file.Name(), d.target.path()))
}

// discard removes the draft, if it is not published.
func (d *draft) discard() {
	_ = d.file.Close()
	_ = os.Remove(d.file.Name())
}

// hideName reduces an error about the draft, whose name means nothing to the user, to its cause.
func (d *draft) hideName(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == d.file.Name() {
		return e.Err
	}
	return err
}

// syncFolder makes a rename durable, where the system offers a way.
func syncFolder(folder string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(folder)
	if err == nil {
		defer f.Close()
		err = f.Sync()
	}
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

func failure(verb, path string, err error) error {
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

// cause strips the operation and the file names from an error of package os.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}
