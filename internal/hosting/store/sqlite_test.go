package store

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Short of a power cut, a connection's settings are all that shows this.
func TestEveryConnectionFlushesTheDrive(t *testing.T) {
	db, err := Open(t.Context(), t.TempDir(), Options{Create: true})
	require.NoError(t, err)
	defer db.Close()
	for _, p := range []*pool{db.writer, db.reader} {
		var settings [2]int
		require.NoError(t, p.QueryRow(`SELECT * FROM pragma_synchronous, pragma_fullfsync`).Scan(&settings[0], &settings[1]))
		assert.Equal(t, [2]int{2, 1}, settings)
	}
}
