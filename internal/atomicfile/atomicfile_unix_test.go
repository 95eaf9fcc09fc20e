//go:build unix

package atomicfile_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
)

const childVariable = "ATOMICFILE_TEST_SAVE"

// TestMain doubles as a child that locks a save, runs out of room while it
// writes, and exits without unlocking.
func TestMain(m *testing.M) {
	path := os.Getenv(childVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	_, lockErr := atomicfile.Lock(path)
	limitErr := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: 1000})
	fmt.Print(lockErr, limitErr, atomicfile.Write(path, content(strings.Repeat("x", 1<<20))))
	syscall.Exit(0)
}

func TestFullDiskAndCrash(t *testing.T) {
	path := oldSave(t)
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), childVariable+"="+path)
	out, err := child.Output()
	require.NoError(t, err)
	assert.Equal(t, "<nil> <nil> cannot write "+path+": file too large", string(out))

	unlock, err := atomicfile.Lock(path)
	require.NoError(t, err)
	unlock()
	assertAlone(t, path, "old")
}

func TestPermissions(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := oldSave(t)
	assertMode := func(want fs.FileMode) {
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, want, info.Mode())
	}
	assertMode(0o640)
	require.NoError(t, os.Chmod(path, 0o606))
	require.NoError(t, atomicfile.Write(path, content("new")))
	assertMode(0o606)
	require.NoError(t, atomicfile.WriteSecret(path, content("secret")))
	assertMode(0o600)
	assertAlone(t, path, "secret")
}

func TestLinksAreFollowed(t *testing.T) {
	path, link := filepath.Join(t.TempDir(), "save.json"), filepath.Join(t.TempDir(), "link")
	relative, err := filepath.Rel(filepath.Dir(link), path)
	require.NoError(t, err)
	require.NoError(t, os.Symlink(relative, link))
	for _, text := range []string{"through a dangling link", "again"} {
		require.NoError(t, atomicfile.Write(link, content(text)))
		assertAlone(t, path, text)
	}
	unlock, err := atomicfile.Lock(link)
	require.NoError(t, err)
	defer unlock()
	_, err = atomicfile.Lock(path)
	assert.ErrorIs(t, err, atomicfile.ErrLocked)
}

func TestPipeIsNotReplaced(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(pipe, 0o600))
	assert.ErrorContains(t, atomicfile.Write(pipe, content("new")), "not a regular file")
}
