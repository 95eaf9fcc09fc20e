package tomltree

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

const (
	tooDeep     = "nested deeper than the limit of %d"
	curlyQuotes = "“”„‘’‚«»"
	commentHint = "a comment starts with # in TOML"
	curlyHint   = `%c is a curly quote; use a straight one: "`

	// The most characters shown of a user's text and of the library's message.
	maxExcerpt = 60
	maxMessage = 200
)

// explain words the fault in the current statement. A hint wins over the
// library's message, unless the library stopped on an earlier line.
func (p *parser) explain(source string, fault *toml.ParseError) diag.Problem {
	st := &p.current
	problem := diag.Problem{Pos: p.at, Message: notTOML}
	if fault != nil {
		problem.Pos.Line = st.pos.Line + min(max(fault.Position.Line-1, 0), strings.Count(strings.TrimSuffix(source, "\n"), "\n"))
		problem.Message = reword(fault.Message)
	}
	if st.hint != nil && st.hint.Pos.Line <= problem.Pos.Line {
		return *st.hint
	}
	return problem
}

// reword fits a message of the library to ours.
func reword(message string) string {
	if strings.HasPrefix(message, "invalid escape") {
		message += `; write a backslash as \\, or put the text in 'single quotes'`
	}
	if rest, ok := strings.CutPrefix(message, "Invalid"); ok {
		message = "invalid" + rest
	}
	return shorten(message, maxMessage)
}

// refusef keeps the current statement from the library. The first reason stands.
func (p *parser) refusef(pos diag.Pos, format string, args ...any) {
	if p.current.refusal == nil {
		p.current.refusal = &diag.Problem{Pos: pos, Message: fmt.Sprintf(format, args...)}
	}
}

// hintf offers a message for the current statement. The first one stands.
func (p *parser) hintf(pos diag.Pos, format string, args ...any) {
	if p.current.hint == nil {
		p.current.hint = &diag.Problem{Pos: pos, Message: fmt.Sprintf(format, args...)}
	}
}

// hintAtKey explains what stands where a key should start.
func (p *parser) hintAtKey() {
	switch c, _ := utf8.DecodeRuneInString(p.rest()); {
	case strings.ContainsRune(curlyQuotes, c):
		p.hintf(p.at, curlyHint, c)
	case p.atForeignComment():
		p.hintf(p.at, commentHint)
	case !p.atLineEnd() && !strings.ContainsRune("=.,]}", c):
		p.hintf(p.at, "unexpected %q: a key with anything but a-z, A-Z, 0-9, _ and - needs quotes", c)
	}
}

func (p *parser) atForeignComment() bool {
	return strings.HasPrefix(p.rest(), "//") || strings.HasPrefix(p.rest(), "--") || p.peek() == ';'
}

// hintAfterKey explains what stands where = should be.
func (p *parser) hintAfterKey(key []string) {
	switch name := keyName(key); {
	case strings.HasPrefix(name, "--"):
		p.hintf(p.at, commentHint)
	case p.peek() == ':':
		p.hintf(p.at, "TOML uses = and not a colon: write %s = ...", name)
	default:
		p.hintf(p.at, "expected = and a value after %s; a key with spaces, accents or symbols needs quotes", name)
	}
}

// hintAtBareValue explains a token without quotes that cannot be a value.
func (p *parser) hintAtBareValue(token string) {
	switch c, _ := utf8.DecodeRuneInString(token); {
	case token == "" && p.peek() == '#':
		p.hintf(p.at, `the value is missing: # starts a comment, so a colour needs quotes, as in "#ff8800"`)
	case token == "" && p.peek() == ',':
		p.hintf(p.at, "the value is missing before this comma")
	case token == "":
		p.hintf(p.at, "the value is missing after =")
	case c >= '0' && c <= '9' || isKeyword(token):
	case strings.ContainsRune(curlyQuotes, c):
		p.hintf(p.at, curlyHint, c)
	case isKeyword(strings.ToLower(token)):
		p.hintf(p.at, "write %s in lower case: %s", token, strings.ToLower(token))
	case strings.Contains(token, "="):
		p.hintf(p.at, "expected a value, found %s: is a ] missing before it, or { } around it?", shorten(token, maxExcerpt))
	case unicode.IsLetter(c) && !strings.ContainsAny(token, `"'`):
		p.hintf(p.at, `text needs quotes: write "%s"`, shorten(token, maxExcerpt))
	}
}

// hintAfterValue explains what stands where the line should end.
func (p *parser) hintAfterValue() {
	switch {
	case p.peek() == ',':
		p.hintf(p.at, "unexpected comma: a line ends without one, a list needs [ ], and a decimal number has a point")
	case p.atForeignComment():
		p.hintf(p.at, commentHint)
	}
}

// keyName writes a key as it would stand in a file.
func keyName(key []string) string {
	parts := make([]string, len(key))
	for i, part := range key {
		parts[i] = shorten(part, maxExcerpt)
		if s := (scanner{text: parts[i]}); s.bareKey() == "" || !s.atEnd() {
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
