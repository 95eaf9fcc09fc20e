package tomltree

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	tooDeep    = "nested deeper than the limit of %d"
	maxMessage = 200 // characters
)

// hints word the common slips better than go-toml does. Both fields are patterns: refusal is matched against
// the library's message, and line against the faulty line, with ▸ where the library stopped. The first match wins.
var hints = []struct{ refusal, line, message string }{
	{"nested more than", ``, fmt.Sprintf(tooDeep, MaxDepth)},
	{"", `▸([“”„‘’‚«»])`, `$1 is a curly quote; use a straight one: "`},
	{"", `▸([^\P{Zs} ]|\p{Cf})`, "there is a no-break space or another invisible character here; delete it, or type a plain space"},
	{"", `▸(//|--|;)|^\s*--.*▸`, "a comment starts with # in TOML"},
	{"^unterminated|string.*new line", ``, "the text is not closed on this line: add the missing quote (a straight one)"},
	{"^invalid escape", ``, `invalid escape: write a backslash as \\, or put the text in 'single quotes'`},
	{"after key", `([^\s{,]+)\s*▸:`, "TOML uses = and not a colon: write $1 = ..."},
	{"start of key", `▸([^=.,\]}])`, `unexpected "$1": a key with anything but a-z, A-Z, 0-9, _ and - needs quotes`},
	{"after key", `([^\s{,]+)\s*▸`, "expected = and a value after $1; a key with spaces, accents or symbols needs quotes"},
	{"table name", ``, "expected ] to end the table's name (]] after [[); a name with spaces or symbols needs quotes"},
	{"start of value", `▸#`, `the value is missing: # starts a comment, so a colour needs quotes, as in "#ff8800"`},
	{"", `=\s*▸([,}]|$)`, "the value is missing after ="},
	{"start of value", `▸(True|TRUE|False|FALSE)\b`, "write $1 in lower case"},
	{"", `(?:\b(true|false|inf|nan)▸|[=\[,]\s*▸|^\s*▸)(\pL[^"'=]*?)\s*(?:[,\]}#]|$)`, `text needs quotes: write "$1$2"`},
	{"expected newline", `▸,`, "unexpected comma: a line ends without one, a list needs [ ], and a decimal number has a point"},
	{"expected newline", `▸(.+)`, "expected the end of the line, found $1"},
}

const (
	// toNextStatement matches the end of a header, and the blank lines and comments after a statement.
	toNextStatement = `^[\] \t]*(\s|#.*)*`
	// startsStatement matches a marked line that was meant as a header or as a key with its value.
	startsStatement = `^\s*(▸[\w.-]+\s*=|▸?\[+▸?[A-Za-z_][\w.-]*\]+\s*(#|$))`
)

// explain words go-toml's refusal at an offset. The last good statement, or its header's key, ends at accepted.
func explain(text string, accepted, offset int, message string) error {
	before := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	after, _, _ := strings.Cut(text[offset:], "\n")
	marked := before[max(len(before)-maxMessage, 0):] + "▸" + after[:min(len(after), maxMessage)]
	line := 1 + strings.Count(text[:offset], "\n")
	gap := regexp.MustCompile(toNextStatement).FindString(text[accepted:])
	firstLine := 1 + strings.Count(text[:accepted]+gap, "\n")

	switch {
	case strings.HasSuffix(message, "is incomplete"), strings.HasPrefix(message, "multiline") && strings.Contains(message, "not terminated"):
		return errorAt(firstLine, "the value that starts here is not closed: %s", message)
	case line > firstLine && regexp.MustCompile(startsStatement).MatchString(marked):
		return errorAt(firstLine, "the value that starts here is not closed: add the missing ] or }, or a comma if it goes on at line %d", line)
	}
	for _, hint := range hints {
		pattern := regexp.MustCompile(hint.line)
		match := pattern.FindStringSubmatchIndex(marked)
		if match != nil && regexp.MustCompile(hint.refusal).MatchString(message) {
			return errorAt(line, "%s", pattern.ExpandString(nil, hint.message, marked, match))
		}
	}
	return errorAt(line, "%s", message)
}

// errorAt makes a message printable and short, since it may quote the file.
func errorAt(line int, format string, args ...any) error {
	return &textfile.Error{Line: line, Message: textfile.Printable(fmt.Sprintf("%.*s", maxMessage, fmt.Sprintf(format, args...)))}
}
