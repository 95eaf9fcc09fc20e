package pack

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A Problem is a mistake in a file, or a warning about one.
type Problem struct {
	File    string
	Line    int // from 1; it is 0 for the file as a whole
	Message string
	Warning bool
}

// String gives "file:line: message", as "sandboxctl check" prints it.
func (p Problem) String() string {
	return diag.Problem{Pos: diag.Pos{File: p.File, Line: p.Line}, Message: p.Message, Warning: p.Warning}.String()
}

// Problems is the error for content that has mistakes. It lists them all, and any warnings, by file and
// line. Get it with [errors.As].
type Problems []Problem

// Error gives the problems one a line.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, problem := range ps {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

func problemsOf(found diag.Problems) (problems Problems) {
	for _, p := range found {
		problems = append(problems, Problem{File: p.Pos.File, Line: p.Pos.Line, Message: p.Message, Warning: p.Warning})
	}
	return problems
}
