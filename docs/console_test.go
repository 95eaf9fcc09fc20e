package docs_test

import (
	"cmp"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

// fromSource is how the README runs the program in a fresh clone.
const fromSource = "go run ./cmd/sandboxctl "

var (
	shellWord  = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	assignment = regexp.MustCompile(`^(\w+)=(?:\$\((.*)\)|"(.*)")$`)
)

// runConsole runs each command of a block, and compares what a terminal would show.
func (s *shell) runConsole(t *testing.T, b block) {
	if s.usesGit { // the rest of the page builds on what git did
		testkit.NeedGit(t)
	}
	steps := strings.Split("\n"+strings.TrimSuffix(b.text, "\n"), "\n$ ")
	require.Empty(t, steps[0], `a console block starts with "$ "`)
	for i, step := range steps[1:] {
		command, want, _ := strings.Cut(step+"\n", "\n")
		if arguments, ok := strings.CutPrefix(command, fromSource); ok {
			t.Chdir(s.root)
			command = "sandboxctl " + arguments
		}
		wantStatus := "0"
		if i == len(steps)-2 {
			wantStatus = cmp.Or(b.options["status"], "0")
		}
		got, status := s.runLine(t, command)
		assert.True(t, matches(want, got), "$ %s\nthe page shows:\n%s\nbut it printed:\n%s", command, want, got)
		assert.Equal(t, wantStatus, strconv.Itoa(status), "the status of %s", command)
	}
}

// runLine stands in for a shell, so that the tests need none. It knows quotes, variables, pipes, echo, cat,
// curl, git and a server in the background. It returns both output streams as one.
func (s *shell) runLine(t *testing.T, line string) (screen string, status int) {
	if args, ok := strings.CutPrefix(line, "sandboxctl serve "); ok && strings.HasSuffix(args, "&") {
		s.serve(strings.Fields(strings.TrimSuffix(args, "&")))
		return "", 0
	}
	if s.server != nil {
		line = strings.ReplaceAll(line, usualURL, s.server.URL)
	}
	require.NotContains(t, line, usualURL, "the page has started no server")
	parts := assignment.FindStringSubmatch(line)
	if parts == nil {
		return s.runPipeline(t, line)
	}
	value := os.ExpandEnv(parts[3])
	if parts[2] != "" {
		value, status = s.runPipeline(t, parts[2])
	}
	s.page.Setenv(parts[1], strings.TrimSpace(value))
	return "", status
}

func (s *shell) runPipeline(t *testing.T, line string) (screen string, status int) {
	for command := range strings.SplitSeq(line, " | ") {
		require.Zero(t, status, "a command failed inside the pipe: %s", screen)
		words := shellWord.FindAllString(command, -1)
		for i, word := range words {
			if strings.HasPrefix(word, `"`) {
				words[i] = os.ExpandEnv(strings.Trim(word, `"`))
				continue
			}
			words[i] = strings.Trim(word, "'")
			if words[i] == word {
				require.False(t, strings.ContainsAny(word, `"\$&;<>*#(){}`), "a shell would not take %s as it stands", word)
			}
		}
		switch words[0] {
		case "echo":
			screen = strings.Join(words[1:], " ") + "\n"
		case "cat":
			require.Len(t, words, 2)
			data, err := os.ReadFile(words[1])
			require.NoError(t, err)
			screen = string(data)
		case "curl":
			screen = s.curl(t, words[1:])
		case "git":
			s.usesGit = true
			screen = testkit.Git(t, words[1:]...)
		case "sandboxctl":
			screen, status = run(screen, words[1:])
		default:
			t.Fatalf("there is no way to run %q", words[0])
		}
	}
	return screen, status
}

func run(stdin string, args []string) (screen string, status int) {
	var output strings.Builder
	status = cli.Run(args, strings.NewReader(stdin), &output, &output)
	return output.String(), status
}

// sandboxctl requires status 0, and returns the output.
func sandboxctl(t *testing.T, args ...string) string {
	t.Helper()
	screen, status := run("", args)
	require.Zero(t, status, screen)
	return screen
}

// matches compares whole outputs. In want, a line "..." stands for any lines, "..." within a line for
// any text, and a slash for either separator of paths.
func matches(want, got string) bool {
	pattern, wildcards := "", strings.NewReplacer(`\.\.\.`, ".*", "/", `[/\\]+`)
	for line := range strings.Lines(want) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += wildcards.Replace(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(got)
}

func TestMatches(t *testing.T) {
	assert.True(t, matches("a\n...\nd...f\n", "a\nb\nc\ndef\n"))
	assert.False(t, matches("a\n", "a\nb\n"))
	assert.False(t, matches("a...\n", "a\nb\n"))
	assert.False(t, matches("a.c\n", "abc\n"))
	assert.False(t, matches("", "a\n"))
}
