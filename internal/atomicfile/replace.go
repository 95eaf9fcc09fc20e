//go:build !windows

package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/google/renameio/v2"
)

func (t target) replace(write func(io.Writer) error) error {
	options := []renameio.Option{renameio.WithPermissions(0o666), renameio.WithExistingPermissions()}
	if t.secret {
		options = []renameio.Option{renameio.WithPermissions(0o600)}
	}
	draft, err := renameio.NewPendingFile(t.path(), append(options, renameio.WithTempDir(t.folder))...)
	if err != nil {
		return t.cannotCreate(err)
	}
	defer func() { _ = draft.Cleanup() }()

	w := bufio.NewWriterSize(draft, 64<<10)
	err = write(w)
	if err == nil {
		err = w.Flush()
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == draft.Name() {
		return e.Err // the draft's name means nothing to the user
	}
	if err != nil {
		return err
	}
	if err := draft.CloseAtomicallyReplace(); err != nil {
		return cause(err)
	}
	return syncFolder(t.folder)
}

// syncFolder makes a rename durable, where the system offers a way.
func syncFolder(folder string) error {
	f, err := os.Open(folder)
	if err == nil {
		defer f.Close()
		err = f.Sync()
	}
	if err == nil || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return fmt.Errorf("the new file is in place, but may not survive a power cut: %w", cause(err))
}
