package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// ErrLocked means that someone else holds the lock.
var ErrLocked = errors.New("another run is using it; wait for that one to finish, or use another file")

// Lock takes an advisory lock on path, which need not exist, or fails at once
// with [ErrLocked]. Symbolic links to one file share its lock. It refuses what
// [Write] would, so that a long run can fail before it starts.
//
// The lock is held on a hidden file beside it, since [Write] replaces the file
// itself. Unlock removes that file and may be called more than once. After a
// crash the file stays, but the system has released the lock.
func Lock(path string) (unlock func(), err error) {
	err = atTarget(path, func(target string) error {
		folder, name := filepath.Split(target)
		lock := flock.New(folder+"."+name+".lock", flock.SetPermissions(0o666))
		held, err := lock.TryLock()
		if err != nil {
			return err
		}
		// The last holder may have removed the file after we opened it, and such a lock keeps nobody out.
		locked, _ := lock.Stat()
		named, _ := os.Stat(lock.Path())
		if !held || !os.SameFile(locked, named) {
			_ = lock.Unlock()
			return ErrLocked
		}
		unlock = sync.OnceFunc(func() {
			// A file that we still lock cannot be somebody else's. Windows removes no open file, ours or theirs.
			if os.Remove(lock.Path()) != nil {
				defer os.Remove(lock.Path())
			}
			_ = lock.Unlock()
		})
		return nil
	})
	return unlock, err
}
