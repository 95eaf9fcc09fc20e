package rewrite

import (
	"errors"
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const noGoto = "'goto' and labels are not part of Lua 5.1, and the word 'goto' is reserved: use a loop with 'break', or another name"

// parseSource returns the statements of a file.
func parseSource(file, source string) []ast.Stmt {
	if len(source) > MaxSourceBytes {
		refuse(1, "file has %d bytes, over the limit of %d: split it into modules", len(source), MaxSourceBytes)
	}
	source, _, err := transform.String(unicode.BOMOverride(transform.Nop), source)
	if err != nil {
		refuse(1, "%v", err)
	}
	source = withoutShebang(source)
	tokens := survey(file, source)
	stmts, err := parse.Parse(strings.NewReader(source), file)
	if err != nil {
		tokens.explain(err)
	}
	return stmts
}

func withoutShebang(source string) string {
	if strings.HasPrefix(source, "#") {
		return "-- " + source
	}
	return source
}

// SameTokens reports whether two texts are made of the same well-formed tokens.
func SameTokens(a, b string) bool {
	scannerOf := func(source string) *parse.Scanner {
		return parse.NewScanner(strings.NewReader(withoutShebang(strings.TrimPrefix(source, "\ufeff"))), "")
	}
	first := scannerOf(a)
	second := scannerOf(b)
	lexer := &parse.Lexer{}
	for {
		one, firstErr := first.Scan(lexer)
		other, secondErr := second.Scan(lexer)
		if firstErr != nil || secondErr != nil || one.Type != other.Type || one.Str != other.Str {
			return false
		}
		if one.Type == parse.EOF {
			return true
		}
	}
}

// outline is what a pass over the tokens learns before the parser runs.
type outline struct {
	open      []opener
	operators int // in all the expressions that are still open
	lastLine  int // of the last token
}

// opener is a bracket or a keyword that waits for its end.
type opener struct {
	token     ast.Token
	operators int // outline.operators when it was opened
}

// survey refuses source that would make the parser's stack grow without bound.
// It stops at a malformed token, which the parser will meet too.
func survey(file, source string) *outline {
	o := &outline{lastLine: 1}
	scanner := parse.NewScanner(strings.NewReader(source), file)
	lexer := &parse.Lexer{}
	for {
		token, err := scanner.Scan(lexer)
		if token.Pos.Line > 0 {
			o.lastLine = token.Pos.Line
		}
		if err != nil || token.Type == parse.EOF {
			return o
		}
		o.add(token)
	}
}

func (o *outline) add(token ast.Token) {
	switch token.Type {
	case parse.TGoto, parse.T2Colon:
		refuse(o.lastLine, noGoto)
	case '(', '[', '{', parse.TFunction, parse.TDo, parse.TIf, parse.TRepeat:
		o.open = append(o.open, opener{token, o.operators})
		if len(o.open) > MaxNesting {
			refuseNesting(o.lastLine)
		}
	case ')', ']', '}', parse.TEnd, parse.TUntil:
		o.endExpression()
		o.open = o.open[:max(len(o.open)-1, 0)]
	case '=', ',', ';', parse.TThen, parse.TElse, parse.TElseIf, parse.TWhile, parse.TReturn:
		o.endExpression()
	case parse.T2Comma, '^', '-', '#', parse.TNot: // these wait on the parser's stack
		o.operators++
		if o.operators > MaxChain {
			refuseChain(o.lastLine)
		}
	}
}

func (o *outline) endExpression() {
	o.operators = 0
	if len(o.open) > 0 {
		o.operators = o.open[len(o.open)-1].operators
	}
}

// explain refuses the source with the parser's error, in the words of Lua 5.1.
func (o *outline) explain(err error) {
	var cause *parse.Error
	if !errors.As(err, &cause) {
		refuse(o.lastLine, "%v", err)
	}
	message := strings.ToLower(cause.Message)
	if message == "parse error" {
		message = "syntax error"
	}
	switch {
	case strings.HasPrefix(message, "unterminated"):
		refuse(o.lastLine, "unfinished string")
	case message == "invalid multiline comment":
		refuse(o.lastLine, "unfinished or malformed long comment")
	case cause.Pos.Line == parse.EOF && message == "syntax error":
		refuse(o.lastLine, "%s near the end of the file", o.missing())
	case cause.Pos.Line == parse.EOF:
		refuse(o.lastLine, "%s near the end of the file", message)
	}
	near := fmt.Sprintf("%+.40q", cause.Token)
	refuse(cause.Pos.Line, "%s near '%s'%s", message, near[1:len(near)-1], foreignOperators[cause.Token])
}

// foreignOperators are hints for the first characters of other languages' operators.
var foreignOperators = map[string]string{
	"!": " (Lua writes != as ~=, and ! as not)",
	"&": " (Lua writes && as and; for bits, see sandbox.int)",
	"|": " (Lua writes || as or; for bits, see sandbox.int)",
}

// missing says what the file lacks at its end.
func (o *outline) missing() string {
	if len(o.open) == 0 {
		return "syntax error"
	}
	token := o.open[len(o.open)-1].token
	closer, ok := map[string]string{"(": ")", "[": "]", "{": "}", "repeat": "until"}[token.Str]
	if !ok {
		closer = "end"
	}
	return fmt.Sprintf("'%s' expected (to close '%s' at line %d)", closer, token.Str, token.Pos.Line)
}

func refuseNesting(line int) {
	refuse(line, "nesting is deeper than the limit of %d levels", MaxNesting)
}

func refuseChain(line int) {
	refuse(line, "expression is longer than the limit of %d operations: split it into statements", MaxChain)
}
