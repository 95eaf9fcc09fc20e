package pattern_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/scripting/internal/pattern"
)

// The tests of package vm compare many more patterns with lua5.1.
var examples = []struct{ subject, pattern, want string }{
	{"key = value", "(%w+)%s*=%s*(%w+)", "key = value|key|value"},
	{"<a><b>", "<(.-)>", "<a>|a"},
	{"f(a(b)c)d", "%b()", "(a(b)c)"},
	{"THE (quick) fox", "%f[%l]%a+", "quick"},
	{`say "hi" 'x'`, `(["'])(.-)%1`, `"hi"|"|hi`},
	{"a-]b", "[]-]+", "-]"},
	{"a\x00b", "%z.$", "\x00b"},
	{"abc", "%d", "no match"},
	{"abc", "[a", "malformed pattern (missing ']')"},
	{"abc", "a%", "malformed pattern (ends with '%')"},
	{"abc", "(a", "unfinished capture"},
	{"abc", "a)", "invalid pattern capture"},
	{"abc", "%1", "invalid capture index"},
	{"abc", strings.Repeat("()", 33), "too many captures"},
	{strings.Repeat("a", 100), strings.Repeat("a*", 12) + "b", pattern.ErrWork.Error()},
	{"", strings.Repeat("a?", pattern.MaxDepth), pattern.ErrDepth.Error()},
}

// describe returns the match and its captures, or the error, and the work that is left.
func describe(subject, wanted string, work int64) (string, int64) {
	m := pattern.Matcher{Subject: subject, Pattern: wanted, Work: work}
	match, found, err := m.Find(0, false)
	if err != nil {
		return err.Error(), m.Work
	} else if !found {
		return "no match", m.Work
	}
	parts := []string{subject[match.Start:match.End]}
	for i := range m.Count() {
		capture, err := m.Capture(i)
		if err != nil {
			return err.Error(), m.Work
		}
		parts = append(parts, subject[capture.Start:capture.End])
	}
	return strings.Join(parts, "|"), m.Work
}

func TestFind(t *testing.T) {
	for _, example := range examples {
		got, _ := describe(example.subject, example.pattern, 100_000)
		assert.Equal(t, example.want, got, example.pattern)
	}
}

// FuzzFind checks that a search needs exactly the work that it reports.
func FuzzFind(f *testing.F) {
	for _, example := range examples {
		f.Add(example.subject, example.pattern)
	}
	f.Fuzz(func(t *testing.T, subject, wanted string) {
		const work = 100_000
		result, left := describe(subject, wanted, work)
		if left < 0 {
			require.Equal(t, pattern.ErrWork.Error(), result)
			return
		}
		again, _ := describe(subject, wanted, work-left)
		require.Equal(t, result, again)
		starved, _ := describe(subject, wanted, work-left-1)
		require.Equal(t, pattern.ErrWork.Error(), starved)
	})
}
