package portable

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Directive is one conversion of C's printf, such as %-8.2f.
type Directive struct {
	Flags     string // any of "-+ #0"
	Width     int
	Precision int // -1 if there is none
	Verb      byte
}

func (d Directive) has(flag byte) bool { return strings.IndexByte(d.Flags, flag) >= 0 }

// Text formats a string, for %s.
func (d Directive) Text(text string) string {
	if d.Precision >= 0 {
		text = text[:min(len(text), d.Precision)]
	}
	return d.pad("", text, false)
}

// Number formats a number, for any of %c %d %i %o %u %x %X %e %E %f %g %G.
func (d Directive) Number(x float64) string {
	switch d.Verb {
	case 'c':
		return d.pad("", string([]byte{byte(Integer(x))}), false)
	case 'd', 'i':
		n := Integer(x)
		return d.whole(d.sign(n < 0), strings.TrimPrefix(strconv.FormatInt(n, 10), "-"))
	case 'o', 'u', 'x', 'X':
		return d.unsigned(x)
	}
	return d.float(x)
}

// Cost bounds the time that Number takes, in units of about 50 ns. Printing more digits
// than a float has takes arithmetic on all those of its exact value.
func (d Directive) Cost(x float64) int {
	const plain, float, quickDigits = 4, 10, 15
	if strings.IndexByte("eEfgG", d.Verb) < 0 {
		return plain
	}
	_, twos := math.Frexp(x)
	twos = max(twos, -twos)
	if d.Precision+twos/3 > quickDigits {
		return 4*float + d.Precision + twos
	}
	return float
}

func (d Directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d Directive) unsigned(x float64) string {
	n := uint64(Integer(x))
	if x >= 1<<63 && x < 1<<64 {
		n = uint64(Integer(x-1<<63)) + 1<<63
	}
	switch d.Verb {
	case 'u':
		return d.whole("", strconv.FormatUint(n, 10))
	case 'o':
		digits := strconv.FormatUint(n, 8)
		if d.has('#') && n != 0 {
			digits = "0" + digits
		} else if d.has('#') && d.Precision == 0 {
			d.Precision = 1
		}
		return d.whole("", digits)
	}
	prefix := ""
	if d.has('#') && n != 0 {
		prefix = "0x"
	}
	return d.cased(d.whole(prefix, strconv.FormatUint(n, 16)))
}

// whole lays out an integer, for which the precision is the least number of digits.
func (d Directive) whole(prefix, digits string) string {
	if d.Precision == 0 && digits == "0" {
		digits = ""
	}
	return d.pad(prefix, strings.Repeat("0", max(d.Precision-len(digits), 0))+digits, d.Precision < 0)
}

func (d Directive) float(x float64) string {
	sign := d.sign(math.Signbit(x) && !math.IsNaN(x))
	size := math.Abs(x)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return d.cased(d.pad(sign, string(AppendNumber(nil, size)), false))
	}
	precision, verb := d.Precision, d.Verb|('a'-'A')
	if precision < 0 {
		precision = 6
	}
	if d.has('#') {
		return d.cased(d.pad(sign, withPoint(size, verb, precision), true))
	}
	return d.cased(d.pad(sign, strconv.FormatFloat(size, verb, precision, 64), true))
}

// withPoint formats for the flag #, which keeps the decimal point and trailing zeros.
func withPoint(size float64, verb byte, precision int) string {
	if verb == 'g' {
		verb = 'e'
		precision = max(precision-1, 0)
		_, after, _ := strings.Cut(strconv.FormatFloat(size, 'e', precision, 64), "e")
		if exponent, err := strconv.Atoi(after); err == nil && exponent >= -4 && exponent <= precision {
			verb, precision = 'f', precision-exponent
		}
	}
	return fmt.Sprintf("%#.*"+string(rune(verb)), precision, size)
}

// cased puts the text of %E, %G and %X in upper case.
func (d Directive) cased(text string) string {
	if d.Verb < 'a' {
		return strings.ToUpper(text)
	}
	return text
}

// pad fills the width. Zeros, where they are allowed, go between the prefix and the body.
func (d Directive) pad(prefix, body string, zerosAllowed bool) string {
	switch missing := max(d.Width-len(prefix)-len(body), 0); {
	case d.has('-'):
		return prefix + body + strings.Repeat(" ", missing)
	case zerosAllowed && d.has('0'):
		return prefix + strings.Repeat("0", missing) + body
	default:
		return strings.Repeat(" ", missing) + prefix + body
	}
}
