// Package testkit holds what the tests of the command line and of the file readers share.
package testkit

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/conformance"
)

// Files are texts by slash-separated path.
type Files map[string]string

// Enter makes a new folder that holds the files the working directory, until the test ends.
func Enter(t testing.TB, files Files) {
	t.Helper()
	t.Chdir(t.TempDir())
	Write(t, files)
}

// EnterYard is [Enter] on top of the conformance files: "pack", "yard.toml" and "cases".
func EnterYard(t testing.TB, files Files) {
	t.Helper()
	Enter(t, nil)
	require.NoError(t, os.CopyFS(".", conformance.Files()))
	Write(t, files)
}

// Write writes files, and the folders that they lie in.
func Write(t testing.TB, files Files) {
	t.Helper()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

// ReadFile returns the bytes of a file that must exist.
func ReadFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

// UTF16 returns text as Windows saves "Unicode", with a byte order mark.
func UTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}
