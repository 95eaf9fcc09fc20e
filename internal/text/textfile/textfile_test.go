package textfile_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

func toUTF16(text string, order binary.ByteOrder) string {
	data, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(data)
}

// decode decodes data whole and byte by byte, which must agree.
func decode(t *testing.T, data string) (string, error) {
	t.Helper()
	text, err := textfile.Decode([]byte(data))
	streamed, streamErr := io.ReadAll(textfile.NewReader(iotest.OneByteReader(strings.NewReader(data))))
	require.Equal(t, err, streamErr)
	inMemory, memoryErr := io.ReadAll(textfile.NewBytesReader([]byte(data)))
	require.Equal(t, err, memoryErr)
	require.Equal(t, streamed, inMemory)
	if err == nil {
		require.Equal(t, text, string(streamed))
	}
	return text, err
}

func TestEveryWayOfSavingGivesTheSameText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune("ab \n\né木😀\u0a0d")
	for _, length := range []int{0, 1, 2, 3, 5, 8, 30, 100, 40_000} {
		runes := []rune{'#'}
		for range length {
			runes = append(runes, alphabet[rng.IntN(len(alphabet))])
		}
		want := string(runes)
		for _, newline := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
			lines := strings.ReplaceAll(want, "\n", newline)
			marked := "\ufeff" + lines + "\x1a"
			for _, data := range []string{lines, marked, toUTF16(marked, binary.LittleEndian), toUTF16(marked, binary.BigEndian)} {
				got, err := decode(t, data)
				require.NoError(t, err)
				require.Equal(t, want, got)
			}
		}
	}
}

func TestEdges(t *testing.T) {
	for data, want := range map[string]string{
		"": "", "\ufeff": "", "\xff\xfe": "", "\x1a": "", "a\x1ab": "a\x1ab",
		"a\r\r": "a\n\n", "a\r\n\n": "a\n\n", "a\ufeff": "a\ufeff", "a\r\r\r\nb": "a\n\nb",
		"a\ufffd": "a\ufffd", "\ufeffa\ufffd": "a\ufffd", "\né": "\né",
	} {
		got, err := decode(t, data)
		require.NoError(t, err)
		assert.Equal(t, want, got, "%q", data)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for data, want := range map[string]string{
		"a\r\nb\r\rcaf\xe9\n":           "line 4: byte 0xE9 is not valid UTF-8",
		"a\n\xe6\x9c":                   "line 2: byte 0xE6",
		"ab\nc\x00":                     "line 2: found a NUL",
		"\xff\xfe\n\x00a":               "line 2: found a NUL or a damaged character",
		"\xff\xfe\x00\xd8a\x00":         "line 1: found a NUL or a damaged character",
		"\xff\xfe\x00\x00a\x00\x00\x00": "UTF-32",
		"a\x00\n\x00":                   "has no byte order mark); save the file as UTF-8",
		"\ufeffa\n\xe9":                 "line 2: byte 0xE9",
	} {
		_, err := decode(t, data)
		assert.ErrorContains(t, err, want, "%q", data)
	}
}

func TestReaderDoesNotWaitAfterALine(t *testing.T) {
	for _, line := range []string{"{}\n", "1\n", "\n", "\r\n", "{}\r\n", toUTF16("\ufeff{}\n", binary.LittleEndian)} {
		rest := strings.NewReader("more")
		buf := make([]byte, 100)
		n, err := textfile.NewReader(io.MultiReader(strings.NewReader(line), rest)).Read(buf)
		require.NoError(t, err)
		assert.Equal(t, byte('\n'), buf[n-1])
		assert.Equal(t, len("more"), rest.Len())
	}
}

func TestTextBeforeAFaultIsDelivered(t *testing.T) {
	lines := strings.Repeat("é\r\n", 5000)
	text, err := io.ReadAll(textfile.NewReader(strings.NewReader(lines + "a\xe9b\n")))
	assert.ErrorContains(t, err, "line 5001: byte 0xE9")
	assert.Equal(t, strings.Repeat("é\n", 5000)+"a", string(text))
}

func TestReadFile(t *testing.T) {
	fsys := fstest.MapFS{"dir/a": {Data: []byte("a\r\n")}, "big": {Data: make([]byte, 1<<20+1)}}
	text, err := textfile.ReadFile(fsys, "dir/a", 3)
	require.NoError(t, err)
	assert.Equal(t, "a\n", text)
	_, err = textfile.ReadFile(fsys, "big", 1<<20)
	assert.EqualError(t, err, "is larger than the limit of 1 MiB")
	_, err = textfile.ReadFile(fsys, "dir", 3)
	assert.ErrorContains(t, err, "is a folder")
	_, err = textfile.ReadFile(fsys, "gone", 3)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestPrintable(t *testing.T) {
	assert.Equal(t, `a\x1b[2J\n\x7f\u009b\u202e\xffé`, textfile.Printable("a\x1b[2J\n\x7f\u009b\u202e\xffé"))
	const clean = `"épée" \ 木 😀`
	assert.Equal(t, clean, textfile.Printable(clean))
	assert.Zero(t, testing.AllocsPerRun(10, func() { textfile.Printable(clean) }))
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\r\nb\x1a", "\xff\xfea\x00", "\x00a\xd8\x3d\xde\x00", "\ufeffé"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		text, _ := decode(t, data)
		require.True(t, utf8.ValidString(text))
		require.False(t, strings.ContainsAny(text, "\r\x00"))
	})
}

func BenchmarkReader(b *testing.B) {
	for name, end := range map[string]string{"LF": "\n", "CRLF": "\r\n"} {
		data := bytes.Repeat([]byte(`{"type":"move","player":"ada","to":[12,34]}`+end), 100_000)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				_, err := io.Copy(io.Discard, textfile.NewReader(bytes.NewReader(data)))
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkSmallBody(b *testing.B) {
	body := []byte(`{"type":"move","player":"ada","to":[12,34]}`)
	b.ReportAllocs()
	for b.Loop() {
		_, err := io.Copy(io.Discard, textfile.NewBytesReader(body))
		require.NoError(b, err)
	}
}
