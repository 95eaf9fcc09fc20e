package tomltree

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	tooDeep      = "nested deeper than the limit of %d"
	unclosedText = "the text is not closed on this line: add the missing quote (a straight one)"
	valueEnd     = `\s*(?:[,\]}#]|$)`

	// The most characters shown of a user's text and of a library's message.
	maxExcerpt = 60
	maxMessage = 200
)

// hints word the common slips better than go-toml does. Both fields are patterns: refusal is matched against
// the library's message, and line against the faulty line, with ▸ where the library stopped. The first match wins.
var hints = []struct{ refusal, line, message string }{
	{"", `▸([“”„‘’‚«»])`, `$1 is a curly quote; use a straight one: "`},
	{"", `▸([^\P{Zs} ]|\p{Cf})`, "there is a no-break space or another invisible character here; delete it, or type a plain space"},
	{"", `▸(//|--|;)|^\s*--.*▸`, "a comment starts with # in TOML"},
	{"string", `▸$`, unclosedText},
	{"^unterminated", ``, unclosedText},
	{"start of key", `▸([^=.,\]}])`, `unexpected "$1": a key with anything but a-z, A-Z, 0-9, _ and - needs quotes`},
	{"after key", `([^\s{,]+)\s*▸:`, "TOML uses = and not a colon: write $1 = ..."},
	{"after key", `([^\s{,]+)\s*▸`, "expected = and a value after $1; a key with spaces, accents or symbols needs quotes"},
	{"table name", ``, "expected ] to end the table's name (]] after [[); a name with spaces or symbols needs quotes"},
	{"start of value", `▸#`, `the value is missing: # starts a comment, so a colour needs quotes, as in "#ff8800"`},
	{"", `=\s*▸([,}]|$)`, "the value is missing after ="},
	{"start of value", `▸(True|TRUE)` + valueEnd, "write $1 in lower case: true"},
	{"start of value", `▸(False|FALSE)` + valueEnd, "write $1 in lower case: false"},
	{"start of value|keyword", `▸(\pL[^"'=]*?)` + valueEnd, `text needs quotes: write "$1"`},
	{"start of value|keyword", `▸(.+)`, "expected a value, such as a number or text in quotes, found $1"},
	{"", `\b(true|false|inf|nan)▸(\w[^"'=]*?)` + valueEnd, `text needs quotes: write "$1$2"`},
	{"expected newline", `▸,`, "unexpected comma: a line ends without one, a list needs [ ], and a decimal number has a point"},
	{"expected newline", `▸(.+)`, "expected the end of the line, found $1"},
	{"after (array value|inline table)", ``, "expected a comma or a closing bracket"},
}

// startsStatement matches a marked line that was meant as a header or as a key with its value.
const startsStatement = `^\s*(▸[\w.-]+\s*=|▸?\[+▸?[A-Za-z_][\w.-]*\]+\s*(#|$))`

// explain words go-toml's refusal at an offset of the statement that begins at start.
func explain(text string, start, offset int, message string) *fault {
	before := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	after, _, _ := strings.Cut(text[offset:], "\n")
	marked := before[max(len(before)-maxMessage, 0):] + "▸" + after[:min(len(after), maxMessage)]
	line := 1 + strings.Count(text[:offset], "\n")
	firstLine := 1 + strings.Count(text[:start], "\n")

	switch {
	case strings.Contains(message, "nested more than"):
		return faultf(line, tooDeep, MaxDepth)
	case strings.HasSuffix(message, "is incomplete"), strings.HasPrefix(message, "multiline") && strings.Contains(message, "not terminated"):
		return faultf(firstLine, "the value that starts here is not closed: %s", message)
	case line > firstLine && regexp.MustCompile(startsStatement).MatchString(marked):
		return faultf(firstLine, "the value that starts here is not closed: add the missing ] or }, or a comma if it goes on at line %d", line)
	}
	for _, hint := range hints {
		pattern := regexp.MustCompile(hint.line)
		match := pattern.FindStringSubmatchIndex(marked)
		if match != nil && regexp.MustCompile(hint.refusal).MatchString(message) {
			return &fault{line, shorten(string(pattern.ExpandString(nil, hint.message, marked, match)), maxMessage)}
		}
	}
	return &fault{line, reword(message)}
}

// reword fits a message of a library to ours.
func reword(message string) string {
	if strings.HasPrefix(message, "invalid escape") {
		message += `; write a backslash as \\, or put the text in 'single quotes'`
	}
	if rest, ok := strings.CutPrefix(message, "Invalid"); ok {
		message = "invalid" + rest
	}
	return shorten(message, maxMessage)
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

// keyName writes a key as it would stand in a file.
func keyName(key ...string) string {
	parts := make([]string, len(key))
	for i, part := range key {
		parts[i] = shorten(part, maxExcerpt)
		if !bareKey.MatchString(parts[i]) {
			parts[i] = strconv.Quote(parts[i])
		}
	}
	return strings.Join(parts, ".")
}

// shorten makes text printable, and cuts it after limit characters.
func shorten(text string, limit int) string {
	for i := range text {
		limit--
		if limit < 0 {
			return textfile.Printable(text[:i]) + "..."
		}
	}
	return textfile.Printable(text)
}
