//go:build !windows

package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// checkAccess does not open the file: closing it would drop this process's SQLite locks on it.
func checkAccess(path string) error { return unix.Access(path, unix.W_OK) }

func replace(path string, secret bool, write func(io.Writer) error) error {
	options := []renameio.Option{renameio.WithPermissions(0o666), renameio.WithExistingPermissions()}
	if secret {
		options = []renameio.Option{renameio.WithPermissions(0o600)}
	}
	draft, err := renameio.NewPendingFile(path, append(options, renameio.WithTempDir(filepath.Dir(path)))...)
	if err != nil {
		return err
	}
	defer func() { _ = draft.Cleanup() }()
	w := bufio.NewWriterSize(draft, 64<<10)
	if err := cmp.Or(write(w), w.Flush()); err != nil {
		return err
	}
	if err := draft.CloseAtomicallyReplace(); err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(path))
}

// SyncFolder makes a rename durable, where the system offers a way.
func SyncFolder(folder string) error {
	f, err := os.Open(folder)
	if err == nil {
		defer f.Close()
		err = f.Sync()
	}
	if err == nil || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return fmt.Errorf("the new file is in place, but may not survive a power cut: %w", errors.Unwrap(err))
}
