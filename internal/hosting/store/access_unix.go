//go:build unix

package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// isDenied does not open the file, since closing it would drop every lock that SQLite holds on it in this process.
func isDenied(path string) bool {
	return errors.Is(unix.Faccessat(unix.AT_FDCWD, path, unix.R_OK|unix.W_OK, unix.AT_EACCESS), os.ErrPermission)
}
