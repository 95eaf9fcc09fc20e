package atomicfile

import (
	"bytes"
	"io"

	"github.com/natefinch/atomic"
)

func checkAccess(string) error { return nil }

// replace cannot use renameio, which does not build for Windows. There a file takes its
// permissions from its folder, and the library's move is written through to the disk.
func replace(path string, _ bool, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomic.WriteFile(path, &content)
}

// SyncFolder does nothing, since Windows offers no way to sync a folder.
func SyncFolder(string) error { return nil }
