package store_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

var asServer = store.Options{Create: true, Exclusive: true}

func TestALostDatabaseIsNotTakenForANewOne(t *testing.T) {
	for cause, lose := range map[string]func(file string) error{
		"is empty":   func(file string) error { return os.Truncate(file, 0) },
		"is missing": os.Remove,
		"holds no server's data": func(file string) error {
			return errorOf(raw(t, filepath.Dir(file)).Exec(`DROP TABLE sandboxctl_schema`))
		},
	} {
		folder := t.TempDir()
		file := filepath.Join(folder, store.SQLiteFile)
		require.NoError(t, must(store.Open(t.Context(), folder, asServer)).Close())
		require.NoError(t, lose(file))
		for _, options := range []store.Options{asServer, {}, asServer} {
			assert.ErrorContains(t, errorOf(store.Open(t.Context(), folder, options)), file+" "+cause)
		}
		for _, path := range must(filepath.Glob(filepath.Join(folder, "worlds.*"))) {
			require.NoError(t, os.Remove(path))
		}
		assert.Empty(t, must(open(t, folder).Warnings(t.Context())), "the way to start afresh that the error names")
	}
}

func TestAFolderWithOnlyATokenIsWarnedOf(t *testing.T) {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, store.TokenFile), []byte("token"), 0o600))
	warnings := must(open(t, folder).Warnings(t.Context()))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "worlds.db was missing")
	assert.Empty(t, must(open(t, folder).Warnings(t.Context())))
}
