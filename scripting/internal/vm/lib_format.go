package vm

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

func stringFormat(t *Thread) int {
	format := t.CheckString(1)
	out := t.newText()
	for argument := 1; ; {
		plain, rest, found := strings.Cut(format, "%")
		out.add(plain)
		if !found {
			return t.Return(out.value())
		}
		t.Charge(1, 0)
		if after, ok := strings.CutPrefix(rest, "%"); ok {
			out.add("%")
			format = after
			continue
		}
		argument++
		if argument > t.GetTop() {
			t.ArgError(argument, "no value")
		}
		var directive portable.Directive
		directive, format = t.cutDirective(rest)
		t.addFormatted(&out, directive, argument)
	}
}

// cutDirective reads the directive that format starts with, after its "%".
func (t *Thread) cutDirective(format string) (directive portable.Directive, rest string) {
	const flags = "-+ #0"
	rest = strings.TrimLeft(format, flags)
	directive = portable.Directive{Flags: format[:len(format)-len(rest)], Precision: -1}
	if len(directive.Flags) > len(flags) {
		t.chargeSteps(len(directive.Flags) / scannedPerStep)
		t.Raise("invalid format (repeated flags)")
	}
	directive.Width, rest = t.cutSize(rest)
	if after, ok := strings.CutPrefix(rest, "."); ok {
		directive.Precision, rest = t.cutSize(after)
	}
	if rest == "" {
		t.Raise("invalid option '%%' to 'format'")
	}
	directive.Verb = rest[0]
	return directive, rest[1:]
}

// cutSize reads a width or a precision, of at most two digits.
func (t *Thread) cutSize(format string) (size int, rest string) {
	for digits := 0; format != "" && '0' <= format[0] && format[0] <= '9'; digits++ {
		if digits == 2 {
			t.Raise("invalid format (width or precision too long)")
		}
		size = size*10 + int(format[0]-'0')
		format = format[1:]
	}
	return size, format
}

func (t *Thread) addFormatted(out *text, directive portable.Directive, argument int) {
	switch directive.Verb {
	case 's':
		t.Charge(1, 0)
		out.add(directive.Text(t.CheckString(argument)))
	case 'q':
		t.addQuoted(out, t.CheckString(argument))
	case 'c', 'd', 'i', 'o', 'u', 'x', 'X', 'e', 'E', 'f', 'g', 'G':
		number := t.CheckNumber(argument)
		t.chargeSteps(directive.Cost(number))
		out.add(directive.Number(number))
	default:
		t.Raise("invalid option '%%%c' to 'format'", directive.Verb)
	}
}

var escapes = [256]string{'"': `\"`, '\\': `\\`, '\n': "\\\n", '\r': `\r`, 0: `\000`}

func (t *Thread) addQuoted(out *text, quoted string) {
	t.chargeSteps(len(quoted) / 2)
	out.add(`"`)
	for i := range len(quoted) {
		if escape := escapes[quoted[i]]; escape != "" {
			out.add(escape)
		} else {
			out.add(quoted[i : i+1])
		}
	}
	out.add(`"`)
}
