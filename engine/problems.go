package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Problem is one mistake in [Content] or in a [Layout].
type Problem struct {
	// Path leads to the mistake by the names that content files use, with list indexes from 0:
	// ["items", "sword", "effects", "0", "effect"], or ["chests", "2", "at"].
	Path    []string
	Code    Code // UnknownItem, UnknownEffect and so on for a dangling reference
	Message string
}

func (p Problem) String() string { return strings.Join(p.Path, ".") + ": " + p.Message }

// Problems is the error that lists every mistake found.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}

func (ps Problems) orNil() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

// A reporter adds problems at one path.
type reporter struct {
	problems *Problems
	path     []string
}

func (r reporter) at(keys ...string) reporter {
	return reporter{r.problems, append(slices.Clip(r.path), keys...)}
}

func (r reporter) index(i int) reporter { return r.at(strconv.Itoa(i)) }

func (r reporter) errorf(format string, args ...any) {
	*r.problems = append(*r.problems, Problem{r.path, BadRequest, fmt.Sprintf(format, args...)})
}

// ok reports whether err is nil, and adds it below the given keys if not.
func (r reporter) ok(err error, keys ...string) bool {
	if err != nil {
		rejection := asRejection(err)
		*r.problems = append(*r.problems, Problem{r.at(keys...).path, rejection.Code, rejection.Message})
	}
	return err == nil
}

func (r reporter) inRange(key string, n, least, most int) bool {
	return r.ok(checkRange(key, n, least, most), key)
}
