// Package atomicfile replaces files so that a crash or a full disk leaves either
// the old content or the new, and keeps two programs from replacing the same one.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// Write replaces the file at path with what write produces; the writer is
// buffered. A symbolic link is followed, and an existing file keeps its
// permissions. A folder, a device, a pipe and a read-only file are refused.
//
// After an error or a panic the old file is whole and no temporary file is
// left. The one exception says so: the new file is in place, but its folder
// could not be synced.
func Write(path string, write func(io.Writer) error) error {
	t, err := resolveWritable(path)
	if err == nil {
		err = t.replace(write)
	}
	return failure("write", path, err)
}

// WriteSecret is [Write] for a file that only its owner may read, whatever its permissions were.
func WriteSecret(path, text string) error {
	t, err := resolveWritable(path)
	if err == nil {
		t.secret = true
		err = t.replace(func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return err
		})
	}
	return failure("write", path, err)
}

// CheckWritable returns the error with which [Write] would refuse path, so that
// a long run can fail before it starts. It leaves nothing behind.
func CheckWritable(path string) error {
	t, err := resolveWritable(path)
	if err != nil {
		return failure("write", path, err)
	}
	probe, err := os.CreateTemp(t.folder, "."+t.name)
	if err != nil {
		return failure("write", path, t.cannotCreate(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func (t target) cannotCreate(err error) error {
	return fmt.Errorf("cannot create a file in %s: %w", t.folder, cause(err))
}

// failure returns nil if err is nil.
func failure(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}

// cause strips the operation and the file names from an error of package os.
func cause(err error) error {
	if inner := errors.Unwrap(err); inner != nil {
		return inner
	}
	return err
}
