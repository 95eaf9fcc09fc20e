package jsonstream_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/text/jsonstream"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

type framed struct {
	Text string
	Line int
}

func scan(r io.Reader) (objects []framed, err error) {
	for s := jsonstream.NewScanner(r); ; {
		object, line, err := s.Next()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return objects, err
		}
		objects = append(objects, framed{string(object), line})
	}
}

// chunked reads a few bytes at a time.
type chunked struct {
	r   io.Reader
	rng *rand.Rand
}

func (c chunked) Read(p []byte) (int, error) { return c.r.Read(p[:min(len(p), 1+c.rng.IntN(40))]) }

func randomObject(rng *rand.Rand, depth int) map[string]any {
	object := map[string]any{}
	for range rng.IntN(4) {
		key := strings.Repeat([]string{`"`, `\`, "}", "{", "]", "\n#", "é", "plain"}[rng.IntN(8)], rng.IntN(6))
		switch choice := rng.IntN(4); {
		case choice == 0 && depth > 0:
			object[key] = randomObject(rng, depth-1)
		case choice == 1 && depth > 0:
			object[key] = []any{randomObject(rng, depth-1), 1, randomObject(rng, depth-1)}
		default:
			object[key] = key
		}
	}
	return object
}

func TestEveryLayoutGivesTheSameObjects(t *testing.T) {
	const comment = "\n  # \"a { comment\n"
	layouts := []struct{ open, between, close, inside string }{
		{"", "\n", "\n", ""}, {"", "", "", "\n"}, {"[", ",", "]", ""}, {"[\n", "]\n\ufeff[", "]", "\n\t"},
		{comment, "\n\n\ufeff", "# end", comment}, {"[" + comment, comment + "," + comment, comment + "]", comment},
	}
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		objects := []any{randomObject(rng, 3), randomObject(rng, 3), randomObject(rng, 3)}
		for _, layout := range layouts {
			var text string
			var want []framed
			for i, object := range objects {
				pretty, err := json.MarshalIndent(object, "", "")
				require.NoError(t, err)
				text += []string{layout.open, layout.between}[min(i, 1)]
				written := strings.ReplaceAll(string(pretty), "\n", layout.inside)
				blanked := strings.ReplaceAll(written, comment, "\n"+strings.Repeat(" ", len(comment)-2)+"\n")
				want = append(want, framed{blanked, 1 + strings.Count(text, "\n")})
				text += written
			}
			text += layout.close
			for _, r := range []io.Reader{strings.NewReader(text), chunked{strings.NewReader(text), rng}} {
				got, err := scan(r)
				require.NoError(t, err, text)
				require.Equal(t, want, got)
			}
		}
	}
}

var faults = map[string]string{
	"{}\n{\"a\":1\n{}\n{}\n":     "line 2: the object that starts here is not closed before the { on line 3",
	"{}\n{\"a\":[1,\n{}\n{}\n":   "line 2: the object that starts here is not closed",
	"{}\n{\"a\":1\n\n":           "line 2: the object that starts here is not closed",
	"[\n{\"a\":1\n]":             "line 2: the object that starts here is not closed",
	"[\n {\"a\":1,\n {}\n]":      "line 2: the object that starts here is not closed",
	"{}\n{\"a\":\"b}\n{\"c\":1}": "line 2: a string is not closed",
	"{\n\"a\\\n\":1}":            "line 2: a string is not closed",
	"{\"a":                       "line 1: a string is not closed",
	"{\"a\":[1}":                 "line 1: found } while a [",
	"{\"a\":1]}":                 "line 1: found ] while a {",
	"[{}\n{}]":                   "line 2: missing comma",
	"[{},\n,{}]":                 "line 2: extra comma",
	"[{},\n]":                    "line 1: comma after the last",
	"\n[{},\n{}\n":               "line 2: the array that starts here is not closed",
	"[[{}]]":                     "line 1: expected an object, found [",
	"{},\n{}":                    "line 1: unexpected ',' outside an array",
	"{}\n3":                      `line 2: expected an object such as {"type": ...}, found a number`,
	"\x1b":                       `text that starts with '\x1b'`,
	"{}\n{\n\"caf\xe9\":1}":      "line 3: byte 0xE9",
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range faults {
		_, err := scan(textfile.NewReader(strings.NewReader(text)))
		assert.ErrorContains(t, err, want, "%q", text)
		assert.ErrorAs(t, err, new(*jsonstream.Error))
	}
}

func TestLimits(t *testing.T) {
	sized := func(n int) string { return `{"a":"` + strings.Repeat("x", n-8) + `"}` }
	nested := func(n int) string { return `{"a":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + "}" }
	longComment := "#" + strings.Repeat("x", 2*jsonstream.MaxBytes) + "\n"
	got, err := scan(strings.NewReader(longComment + "[" + sized(jsonstream.MaxBytes) + "," + nested(jsonstream.MaxDepth) + "]"))
	require.NoError(t, err)
	assert.Len(t, got, 2)
	_, err = scan(strings.NewReader(sized(jsonstream.MaxBytes + 1)))
	assert.ErrorContains(t, err, "limit of 1 MiB")
	_, err = scan(strings.NewReader(nested(jsonstream.MaxDepth + 1)))
	assert.ErrorContains(t, err, "limit of 64")
}

func TestNextDoesNotReadAhead(t *testing.T) {
	rest := strings.NewReader("]")
	object, _, err := jsonstream.NewScanner(io.MultiReader(strings.NewReader("[{}"), rest)).Next()
	require.NoError(t, err)
	assert.Equal(t, "{}", string(object))
	assert.Equal(t, 1, rest.Len())
}

func TestReadErrorIsPassedOn(t *testing.T) {
	_, err := scan(io.MultiReader(strings.NewReader("{"), iotest.ErrReader(io.ErrClosedPipe)))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}

func FuzzScanner(f *testing.F) {
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole, err := scan(strings.NewReader(text))
		bytewise, bytewiseErr := scan(iotest.OneByteReader(strings.NewReader(text)))
		require.Equal(t, whole, bytewise)
		require.Equal(t, err, bytewiseErr)
		if trimmed := strings.TrimSpace(text); json.Valid([]byte(text)) && trimmed[0] == '{' && len(text) < 2*jsonstream.MaxDepth {
			require.NoError(t, err)
			require.Equal(t, trimmed, whole[0].Text)
		}
	})
}

// BenchmarkNext times one 55-byte line, beside the standard library's framing.
func BenchmarkNext(b *testing.B) {
	const lines = 100_000
	data := bytes.Repeat([]byte(`{"type":"move","player":"ada_lovelace","to":[120,340]}`+"\n"), lines)
	run := func(name string, open func(io.Reader) func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for next := open(bytes.NewReader(data)); b.Loop(); {
				if next() != nil {
					next = open(bytes.NewReader(data))
				}
			}
		})
	}
	run("jsonstream", func(r io.Reader) func() error {
		s := jsonstream.NewScanner(r)
		return func() error { _, _, err := s.Next(); return err }
	})
	run("json.Decoder", func(r io.Reader) func() error {
		d, raw := json.NewDecoder(r), new(json.RawMessage)
		return func() error { return d.Decode(raw) }
	})
}
