package rawjson

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// MaxWhole is the largest whole number that every JSON reader holds exactly.
const MaxWhole = 1 << 53

// The reasons why a number cannot be read.
var (
	ErrFraction = errors.New("not a whole number")
	ErrRange    = errors.New("out of range")
)

// Float returns a number, or ErrRange if it is too large for a float64. It never returns -0.
func (v Value) Float() (float64, error) {
	if n, ok := v.digits(); ok {
		return float64(n), nil
	}
	f, err := strconv.ParseFloat(string(v.Literal()), 64)
	switch {
	case err != nil:
		return 0, ErrRange
	case f == 0:
		return 0, nil
	}
	return f, nil
}

// Whole returns a whole number however it is spelt (3, 3.0, 30e-1). It never rounds: the error is
// ErrFraction, or ErrRange beyond ±MaxWhole.
func (v Value) Whole() (int64, error) {
	if n, ok := v.digits(); ok {
		return n, nil
	}
	f, err := v.Float()
	if err != nil || math.Abs(f) > MaxWhole {
		return 0, ErrRange
	}
	// The float is the number itself if they have the same digits, zeros at the ends aside.
	mantissa, _, _ := strings.Cut(strings.ToLower(string(v.Literal())), "e")
	switch written := strings.Replace(mantissa, ".", "", 1); {
	case strings.Trim(written, "-0") == strings.Trim(strconv.FormatInt(int64(f), 10), "-0"):
		return int64(f), nil
	case math.Abs(f) == MaxWhole:
		return 0, ErrRange
	}
	return 0, ErrFraction
}

// IsWrittenWhole reports whether a number has neither a point nor an exponent.
func (v Value) IsWrittenWhole() bool { return !bytes.ContainsAny(v.Literal(), ".eE") }

// digits reads the commonest kind of number: digits alone, too few to pass MaxWhole.
func (v Value) digits() (n int64, ok bool) {
	for _, c := range v.Literal() {
		if c < '0' || c > '9' {
			return 0, false
		}
		n = 10*n + int64(c-'0')
	}
	return n, len(v.Literal()) <= 15
}
