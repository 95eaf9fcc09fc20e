package batch_test

import (
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

type framed struct {
	Text string
	Line int
}

func scan(r io.Reader) (objects []framed, err error) {
	for d := batch.NewDecoder(r); ; {
		_, err := d.Next()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err != nil {
			return objects, err
		}
		objects = append(objects, framed{string(d.Text()), d.Line()})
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
				bare := strings.ReplaceAll(written, comment, "\n  \n")
				want = append(want, framed{bare, 1 + strings.Count(text, "\n")})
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
	"{}\n{\"a\":1\n{}\n{}\n":     "line 2: the object that starts here is not closed before line 3",
	"{}\n{\"a\":[1,\n{}\n{}\n":   "line 4: broken JSON: invalid character '{' after array element (expecting ',' or ']') (in the request that starts at line 2)",
	"{}\n{\"a\":1\n\n":           "line 2: the object that starts here is not closed",
	"[\n{\"a\":1\n]":             "line 2: the object that starts here is not closed",
	"[\n {\"a\":1,\n {}\n]":      "line 2: the object that starts here is not closed",
	"{}\n{\"a\":\"b}\n{\"c\":1}": `line 2: a string is not closed`,
	"{\n\"a\\\n\":1}":            "line 2: broken JSON: invalid escape sequence",
	"{\"a":                       "line 1: the object that starts here is not closed",
	"{\"a\":[1}":                 "line 1: broken JSON: invalid character '}' after array element",
	"{\"a\":1]}":                 "line 1: broken JSON: invalid character ']' after object value",
	"{\n\"a\":1,\n}":             "line 2: broken JSON: invalid character ','",
	"[{}\n{}]":                   "line 2: broken JSON: invalid character '{' after array element (expecting ',' or ']'), in the array that starts on line 1",
	"[{},\n,{}]":                 "line 2: broken JSON: invalid character ','",
	"[{},\n]":                    "line 1: broken JSON: invalid character ','",
	"\n[{},\n{}\n":               "line 2: the array that starts here is not closed",
	"[[{}]]":                     `line 1: expected an object such as {"type": ...}, found a list`,
	"{},\n{}":                    "line 1: broken JSON: invalid character ',' at start of value; a batch holds objects",
	"{}\n}":                      "line 2: broken JSON: invalid character '}'",
	"{}\n3\n":                    `line 2: expected an object such as {"type": ...}, found 3`,
	"{}\n// note\n":              "a comment starts with #",
	"{}\n｛}":                     "line 2: broken JSON: invalid character '｛'",
	"\x1b":                       `'\x1b'`,
	"{}\n{\n\"caf\xe9\":1}":      "line 3: ",
	"{\n\"repeat\": 0}":          `line 2: "repeat" must be a whole number from 1 to 1000000, not 0 (in the request that starts at line 1)`,
	`{"request_id": ""}`:         `line 1: "request_id" must be a number, or a string of 1 to 256 bytes`,
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range faults {
		_, err := scan(textfile.NewReader(strings.NewReader(text)))
		assert.ErrorContains(t, err, want, "%q", text)
		assert.ErrorAs(t, err, new(*batch.Error))
	}
}

func TestLimits(t *testing.T) {
	sized := func(n int) string { return `{"a":"` + strings.Repeat("x", n-8) + `"}` }
	nested := func(n int) string { return `{"a":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + "}" }
	longComment := "#" + strings.Repeat("x", 2*batch.MaxBytes) + "\n"
	got, err := scan(strings.NewReader(longComment + "[" + sized(batch.MaxBytes) + "," + nested(engine.MaxValueDepth) + "]"))
	require.NoError(t, err)
	assert.Len(t, got, 2)
	_, err = scan(strings.NewReader(sized(batch.MaxBytes + 1)))
	assert.ErrorContains(t, err, "limit of 1 MiB")
	_, err = scan(strings.NewReader(nested(engine.MaxValueDepth + 1)))
	assert.ErrorContains(t, err, "limit of 64")
}

func TestNextDoesNotReadAhead(t *testing.T) {
	rest := strings.NewReader("]")
	d := batch.NewDecoder(io.MultiReader(strings.NewReader("[{}"), rest))
	_, err := d.Next()
	require.NoError(t, err)
	assert.Equal(t, "{}", string(d.Text()))
	assert.Equal(t, 1, rest.Len())
}

func TestReadErrorIsPassedOn(t *testing.T) {
	_, err := scan(io.MultiReader(strings.NewReader("{"), iotest.ErrReader(io.ErrClosedPipe)))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}

func FuzzDecoder(f *testing.F) {
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		whole, err := scan(strings.NewReader(text))
		bytewise, bytewiseErr := scan(iotest.OneByteReader(strings.NewReader(text)))
		require.Equal(t, whole, bytewise)
		require.Equal(t, err == nil, bytewiseErr == nil)
		if err != nil {
			require.Equal(t, err.(*batch.Error).Line, bytewiseErr.(*batch.Error).Line) //nolint:errorlint // it is never wrapped
		}
		if err == nil && json.Valid([]byte(text)) && strings.TrimSpace(text)[0] == '{' {
			require.Equal(t, strings.TrimSpace(text), whole[0].Text)
		}
	})
}
