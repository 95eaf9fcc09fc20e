package batch_test

import (
	"cmp"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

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
				require.True(t, entry.Repeat >= 1 && entry.Repeat <= engine.MaxRepeat)
				line = entry.Line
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

		var ahead []batch.Entry
		aheadErr := io.EOF
		for chunk, err := range batch.ReadAhead("b", iotest.OneByteReader(strings.NewReader(text)), rules) {
			require.Equal(t, io.EOF, aheadErr, "an error comes last")
			ahead, aheadErr = append(ahead, chunk.Entries...), cmp.Or(err, aheadErr)
		}
		require.Equal(t, entries, ahead)
		require.Equal(t, trickledErr, aheadErr)
	})
}

func TestReadAheadNeverWaitsForMoreAndEndsWhenAbandoned(t *testing.T) {
	rules, err := engine.NewGameRules(engine.Content{})
	require.NoError(t, err)
	// The bubble fails the test if everybody waits, or if a goroutine outlives it.
	synctest.Test(t, func(t *testing.T) {
		input, feed := io.Pipe()
		send := func() { _, _ = io.WriteString(feed, `{"type":"tick"}`+"\n") }
		go send()
		line := 0
		for chunk, err := range batch.ReadAhead("b", input, rules) {
			require.NoError(t, err)
			line++
			require.Equal(t, batch.Chunk{Entries: []batch.Entry{{Request: engine.Tick{}, Line: line, Repeat: 1}}, Bytes: 16}, chunk)
			synctest.Wait()
			send()
			if line == 20 {
				break
			}
		}
		require.Equal(t, 20, line)
		synctest.Wait()
		require.NoError(t, feed.Close())
	})
}
