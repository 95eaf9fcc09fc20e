// Package portable does arithmetic and converts numbers with the same results, bit
// for bit, on every processor.
//
// Go's math package does not: it has assembly for some processors, the compiler fuses
// x*y+z into one rounding on others, and converting a float that does not fit an
// integer is left to the hardware. This package uses only + - * / and the exact
// functions of math, and wraps each product in float64(), which forbids fusing.
package portable

import (
	"math"
	"strconv"
	"strings"
)

// Integer truncates x toward zero. Values out of range saturate, and NaN is 0.
func Integer(x float64) int64 {
	switch {
	case x >= math.MaxInt64:
		return math.MaxInt64
	case x <= math.MinInt64:
		return math.MinInt64
	case math.IsNaN(x):
		return 0
	}
	return int64(x)
}

// Modulo is Lua 5.1's % operator.
func Modulo(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) }

// AppendNumber appends x as Lua 5.1 writes it, which is C's %.14g. Every NaN is
// "nan", as processors disagree about its sign.
func AppendNumber(text []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return append(text, "nan"...)
	case math.IsInf(x, 1):
		return append(text, "inf"...)
	case math.IsInf(x, -1):
		return append(text, "-inf"...)
	case x != 0 && math.Abs(x) < 1e14 && x == math.Trunc(x):
		return strconv.AppendInt(text, int64(x), 10)
	}
	return strconv.AppendFloat(text, x, 'g', 14, 64)
}

const spaces = " \t\n\v\f\r"

// ParseNumber reads a decimal or hexadecimal number with optional spaces around it,
// as Lua 5.1 does. It does not accept "inf" or "nan".
func ParseNumber(text string) (float64, bool) {
	text = strings.Trim(text, spaces)
	digits, _ := cutSign(text)
	if digits == "" || strings.Contains(digits, "_") || digits[0] != '.' && (digits[0] < '0' || digits[0] > '9') {
		return 0, false
	}
	if hasHexPrefix(digits) && !strings.ContainsAny(digits, "pP") {
		text += "p0" // Go requires the exponent
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil || math.IsInf(x, 0)
}

// ParseInteger reads a whole number in a base from 2 to 36.
func ParseInteger(text string, base int) (float64, bool) {
	digits, negative := cutSign(strings.Trim(text, spaces))
	if base == 16 && hasHexPrefix(digits) {
		digits = digits[2:]
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if err != nil && n != math.MaxUint64 { // like C, saturate
		return 0, false
	}
	if negative {
		return 0 - float64(n), true
	}
	return float64(n), true
}

func cutSign(text string) (digits string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

func hasHexPrefix(digits string) bool {
	return strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X")
}

// ParseCost bounds the time that ParseNumber takes, in units of about 50 ns. Many
// digits or a large exponent can send it to arithmetic on hundreds of digits.
func ParseCost(text string) int {
	const exactDigits, slowPath = 19, 1000
	exponent := strings.IndexAny(text[:min(len(text), exactDigits)], "eE")
	switch {
	case len(text) > exactDigits && strings.ContainsAny(text[:exactDigits], "0123456789"+spaces):
		return slowPath + len(text)/2
	case exponent > 0 && text[exponent-1] <= '9' && len(text)-exponent > len("e10"):
		return slowPath
	}
	return len(text) / 2
}
