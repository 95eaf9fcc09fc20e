package rawjson_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

func TestWholeNeverRounds(t *testing.T) {
	for text, want := range map[string]any{
		"3": 3, "3.0": 3, "30e-1": 3, "-1.2E+2": -120, "-0": 0, "0e99999999999999": 0, "9007199254740992": 1 << 53,
		"999999999999999": 999999999999999, "18446744073709551617": rawjson.ErrRange,
		"9007199254740993": rawjson.ErrRange, "-9007199254740993.0": rawjson.ErrRange, "1e99999999999999": rawjson.ErrRange,
		"1.5": rawjson.ErrFraction, "3.00000000000000000001": rawjson.ErrFraction, "1e-99999999999999": rawjson.ErrFraction,
	} {
		number, err := new(rawjson.Tree).Parse([]byte(text), 0)
		require.NoError(t, err)
		got, err := number.Whole()
		if wantErr, fails := want.(error); fails {
			assert.ErrorIs(t, err, wantErr, text)
		} else if assert.NoError(t, err, text) {
			assert.EqualValues(t, want, got, text)
		}
	}
}

func TestParsePointsAtTheFault(t *testing.T) {
	for text, offset := range map[string]int{`{"a": 1,, "b": 2}`: 8, `{"a": tru}`: 9, `{"a": 1} x`: 8, `{"a"`: 4, ``: 0} {
		_, err := new(rawjson.Tree).Parse([]byte(text), 1)
		var syntax *rawjson.SyntaxError
		require.ErrorAs(t, err, &syntax, text)
		assert.Equal(t, offset, syntax.Offset, text)
	}
}

// rebuild turns a Value into what encoding/json makes of it, checking each number on the way.
func rebuild(t *testing.T, v rawjson.Value) any {
	switch v.Kind() {
	case rawjson.Object:
		members := map[string]any{}
		for name, value := range v.Members() {
			members[string(name.Text())] = rebuild(t, value)
		}
		return members
	case rawjson.List:
		items := []any{}
		for item := range v.Elements() {
			items = append(items, rebuild(t, item))
		}
		return items
	case rawjson.String:
		return string(v.Text())
	case rawjson.Number:
		if n, err := v.Whole(); err == nil && n != 0 {
			exact, _ := new(big.Rat).SetString(string(v.Literal()))
			require.Zero(t, exact.Cmp(big.NewRat(n, 1)), "%s read as %d", v.Literal(), n)
		}
		return json.Number(v.Literal())
	case rawjson.Bool:
		return v.Literal()[0] == 't'
	}
	return nil
}

func FuzzWalk(f *testing.F) {
	f.Add([]byte(` { "a\"]" : [1, -2.50e1 , {"b":null}, [], "\u00e9\\"], "c":{}, "d": false}`))
	for _, seed := range []string{`{"a": [0, -1.5, true, null], "b": {}}`, `[01]`, `[1.]`, `[-]`, `[1,]`, `{"a":1,}`, `{"a" 1}`, `{1:1}`, `[1}`, `[nul]`, "[\"\t\"]", `[1]]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := new(rawjson.Tree).Parse(text, 10_000)
		require.Equal(t, jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true)), err == nil)
		if err != nil {
			return
		}
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		var want any
		require.NoError(t, decoder.Decode(&want))
		require.Equal(t, want, rebuild(t, value))
		var compact bytes.Buffer
		require.NoError(t, json.Compact(&compact, text))
		require.Equal(t, compact.String(), string(value.AppendJSON(nil)))
		start, end := value.Offset(), value.Offset()+len(value.Literal())
		require.Equal(t, bytes.TrimSpace(text), text[start:end])
	})
}
