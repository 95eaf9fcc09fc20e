package archive_test

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/archive"
)

func FuzzReadZip(f *testing.F) {
	seed, err := archive.Files{"pack.toml": []byte("name = 'a'"), "items/é.toml": nil}.Zip()
	require.NoError(f, err)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		files, err := archive.ReadZip(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for path := range files {
			assert.True(t, fs.ValidPath(path) && !filepath.IsAbs(path), path)
		}
		again, err := archive.ReadFolder(files.FS(), nil)
		require.NoError(t, err)
		assert.Equal(t, files.Hash(), again.Hash())
	})
}
