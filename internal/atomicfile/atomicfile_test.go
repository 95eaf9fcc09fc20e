package atomicfile_test

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
)

func content(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

// oldSave returns a file that holds "old", alone in its folder.
func oldSave(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "save.json")
	require.NoError(t, atomicfile.Write(path, content("old")))
	return path
}

// assertAlone checks the file's content, and that nothing lies beside it.
func assertAlone(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, entries, 1)
}

func TestWriteReplaces(t *testing.T) {
	path := oldSave(t)
	assertAlone(t, path, "old")
	require.NoError(t, atomicfile.Write(path, content("new")))
	assertAlone(t, path, "new")
}

func TestFailingWriterKeepsTheOldFile(t *testing.T) {
	path := oldSave(t)
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return io.ErrUnexpectedEOF
	})
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Panics(t, func() { _ = atomicfile.Write(path, func(io.Writer) error { panic("bug") }) })
	assertAlone(t, path, "old")
}

func TestRefusals(t *testing.T) {
	readOnly := oldSave(t)
	require.NoError(t, os.Chmod(readOnly, 0o444))
	missing := filepath.Join(t.TempDir(), "gone", "save.json")
	for path, want := range map[string]string{readOnly: "read-only", t.TempDir(): "is a folder", missing: "cannot write", "": "empty"} {
		err := atomicfile.Write(path, content("new"))
		require.ErrorContains(t, err, "cannot write "+path+": ")
		assert.ErrorContains(t, err, want)
		_, lockErr := atomicfile.Lock(path)
		assert.EqualError(t, lockErr, err.Error())
	}
	assert.ErrorIs(t, atomicfile.Write(missing, content("new")), fs.ErrNotExist)
	assertAlone(t, readOnly, "old")
}

func TestLockOutlastsAWrite(t *testing.T) {
	path := oldSave(t)
	unlock, err := atomicfile.Lock(path)
	require.NoError(t, err)
	require.NoError(t, atomicfile.Write(path, content("new")))
	_, err = atomicfile.Lock(path)
	assert.ErrorIs(t, err, atomicfile.ErrLocked)
	unlock()
	assertAlone(t, path, "new")

	second, err := atomicfile.Lock(path)
	require.NoError(t, err)
	defer second()
	unlock()
	_, err = atomicfile.Lock(path)
	assert.ErrorIs(t, err, atomicfile.ErrLocked, "a repeated unlock must not free the next holder's lock")
}

func TestLockHasOneHolderUnderContention(t *testing.T) {
	path := oldSave(t)
	var holders, turns atomic.Int32
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for range 500 {
				if unlock, err := atomicfile.Lock(path); err == nil {
					turns.Add(1)
					assert.EqualValues(t, 1, holders.Add(1))
					time.Sleep(time.Microsecond)
					holders.Add(-1)
					unlock()
				}
			}
		})
	}
	workers.Wait()
	assert.Positive(t, turns.Load())
}
