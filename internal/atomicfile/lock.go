package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
)

// ErrLocked means that someone else holds the lock.
var ErrLocked = errors.New("another run is using it; wait for that one to finish, or use another file")

// lockAttempts bounds the retries while others keep taking and releasing the lock.
const lockAttempts = 100

// Lock takes an advisory lock on path, which need not exist, or fails at once
// with [ErrLocked]. Symbolic links to one file share its lock.
//
// The lock is held on a hidden file beside it, since [Write] replaces the file
// itself. Unlock removes that file and may be called more than once. After a
// crash the file stays, but the system has released the lock.
func Lock(path string) (unlock func(), err error) {
	t, err := resolve(path)
	if err != nil {
		return nil, failure("lock", path, err)
	}
	name, err := filepath.Abs(filepath.Join(t.folder, "."+t.name+".lock"))
	if err != nil {
		return nil, failure("lock", path, err)
	}
	for range lockAttempts {
		lock := flock.New(name, flock.SetPermissions(0o666))
		held, err := lock.TryLock()
		if err != nil {
			return nil, failure("lock", path, cause(err))
		}
		if !held {
			break
		}
		if stillNamed(lock) {
			return sync.OnceFunc(func() { release(lock) }), nil
		}
		_ = lock.Unlock()
	}
	return nil, failure("lock", path, ErrLocked)
}

// stillNamed reports whether the locked file is still the one at its path. The
// last holder may have removed it after we opened it, and such a lock keeps nobody out.
func stillNamed(lock *flock.Flock) bool {
	held, err := lock.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(lock.Path())
	return err == nil && os.SameFile(held, named)
}

// release removes the lock file while it is still locked, so that it cannot be
// somebody else's. Windows removes no open file, which gives the same guarantee
// in the other order.
func release(lock *flock.Flock) {
	if runtime.GOOS == "windows" {
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
		return
	}
	_ = os.Remove(lock.Path())
	_ = lock.Unlock()
}
