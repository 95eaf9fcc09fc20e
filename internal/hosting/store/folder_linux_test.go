package store_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// It must not be parallel, since under root it changes the process's user.
func TestADatabaseThatCannotBeWrittenIsNamed(t *testing.T) {
	if os.Geteuid() == 0 {
		require.NoError(t, syscall.Seteuid(65534))
		t.Cleanup(func() { require.NoError(t, syscall.Seteuid(0)) })
	}
	folder := t.TempDir()
	file := filepath.Join(folder, store.SQLiteFile)
	require.NoError(t, must(store.Open(t.Context(), folder, asServer)).Close())
	for _, c := range []struct {
		path    string
		mode    os.FileMode
		options store.Options
	}{{file, 0o400, asServer}, {file, 0, asServer}, {file, 0, store.Options{}}, {folder, 0o500, asServer}, {folder, 0, store.Options{}}} {
		require.NoError(t, os.Chmod(c.path, c.mode))
		_, err := store.Open(t.Context(), folder, c.options)
		require.NoError(t, os.Chmod(c.path, 0o700))
		assert.ErrorContains(t, err, c.path+": permission denied")
		assert.ErrorContains(t, err, "chown -R")
	}
}
