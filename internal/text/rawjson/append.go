package rawjson

import "github.com/go-json-experiment/json/jsontext"

// AppendJSON appends the value as it was written, without the space between its parts.
func (v Value) AppendJSON(b []byte) []byte {
	if v.Kind() != List && v.Kind() != Object {
		return append(b, v.Literal()...)
	}
	b, _ = jsontext.AppendFormat(b, v.Literal(), AllowRepeats, jsontext.PreserveRawStrings(true)) // cannot fail: the decoder has accepted it
	return b
}

// AppendMember appends a member of an object, and a comma.
func AppendMember(b []byte, name, value Value) []byte {
	b = append(name.AppendJSON(b), ':')
	return append(value.AppendJSON(b), ',')
}

// Close ends a list or an object, in place of the comma after its last entry.
func Close(b []byte, bracket byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, bracket)
}

// AppendString appends s as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // the error only reports that replacement
	return b
}

// AppendNumber appends a finite number in its shortest form.
func AppendNumber(b []byte, f float64) []byte {
	if f == 0 {
		return append(b, '0') // also for -0
	}
	return jsontext.AppendFloat(b, f, 64)
}

// AppendText appends a member and its comma, unless its text is empty. The key comes with its quotes and its colon.
func AppendText(b []byte, key, text string) []byte {
	if text == "" {
		return b
	}
	return append(AppendString(append(b, key...), text), ',')
}
