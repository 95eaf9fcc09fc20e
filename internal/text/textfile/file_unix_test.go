//go:build unix

package textfile_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

func TestReadFileRefusesAPipeWithoutOpeningIt(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	require.NoError(t, os.Symlink("pipe", filepath.Join(dir, "link")))
	for _, name := range []string{"pipe", "link"} {
		_, err := textfile.ReadFile(os.DirFS(dir), name, 10)
		assert.ErrorContains(t, err, "not a regular file")
	}
}

func TestReadPathReadsAPipeUpToTheLimit(t *testing.T) {
	read := func(limit int64) (string, error) {
		pipe := filepath.Join(t.TempDir(), "pipe")
		require.NoError(t, syscall.Mkfifo(pipe, 0o600))
		go func() { _ = os.WriteFile(pipe, []byte("abc\r\n"), 0o600) }()
		return textfile.ReadPath(pipe, limit)
	}
	text, err := read(5)
	require.NoError(t, err)
	assert.Equal(t, "abc\n", text)
	_, err = read(4)
	assert.ErrorContains(t, err, "larger than the limit")
}
