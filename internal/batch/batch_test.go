package batch_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
)

// FuzzReader checks that any text gives sound entries and then ends or names a line, however it arrives.
func FuzzReader(f *testing.F) {
	f.Add(`{"type":"tick","repeat":3,"expect":{"ok":true}}` + "\r\n# note\n" + `{"type":"join","actor":"é"}`)
	f.Add("\ufeff[{\n\"Type\": \"move\", \"actor\": \"a\",\n\"at\": [1, 2e0]}, {}]")
	f.Add("\xff\xfe{\x00}\x00")
	rules, err := engine.NewGameRules(engine.Content{})
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, text string) {
		readAll := func(input io.Reader) (entries []batch.Entry, err error) {
			for reader, line := batch.NewReader("b", input, rules), 1; ; {
				entry, err := reader.Next()
				if err != nil {
					return entries, err
				}
				require.NotNil(t, entry.Request)
				require.GreaterOrEqual(t, entry.Line, line)
				require.True(t, entry.Repeat >= 1 && entry.Repeat <= batch.MaxRepeat)
				entry.Expect, line = []byte(string(entry.Expect)), entry.Line
				entries = append(entries, entry)
			}
		}
		entries, err := readAll(strings.NewReader(text))
		if !errors.Is(err, io.EOF) {
			require.Regexp(t, `^b:[1-9]\d*: .`, err.Error())
		}
		trickled, trickledErr := readAll(iotest.OneByteReader(strings.NewReader(text)))
		require.Equal(t, entries, trickled)
		require.Equal(t, errors.Is(err, io.EOF), errors.Is(trickledErr, io.EOF))
	})
}
