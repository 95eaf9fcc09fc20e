// Package docs_test runs the examples of the manual, and checks that it covers the whole interface.
//
// The fenced blocks of a page run in order, in one temporary folder. Their info strings say how:
//
//	LANG file=PATH      is written to that file, which a later console block must get to see
//	console [status=N]  holds "$ " commands, each followed by its output; the last one exits with N, others with 0
//	lua                 is the script of a fresh pack, "demo", that depends on base, and must pass check
//	jsonl               is the test of the lua block just before it
//	go from=PATH        is a passage of that file, which the tests of its own package run
//	text, sh            are not run: a diagram, or commands for developers
package docs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A block is one fenced block of a page.
type block struct {
	line     int
	language string
	options  map[string]string
	text     string
}

// A page is a Markdown file, split into its blocks and the rest.
type page struct {
	path   string
	prose  string
	blocks []block
}

func pagePaths(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("*.md")
	require.NoError(t, err)
	return append(paths, "../README.md")
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	p := page{path: path}
	var open *block
	for i, line := range strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n") {
		info, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && open == nil:
			open = newBlock(i+1, info)
		case isFence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.text += line + "\n"
		default:
			p.prose += line + "\n"
		}
	}
	require.Nil(t, open, "%s: a block is never closed", path)
	return p
}

func newBlock(line int, info string) *block {
	language, options, _ := strings.Cut(info, " ")
	b := &block{line: line, language: language, options: map[string]string{}}
	for option := range strings.FieldsSeq(options) {
		name, value, _ := strings.Cut(option, "=")
		b.options[name] = value
	}
	return b
}

func TestExamples(t *testing.T) {
	root, err := filepath.Abs("..")
	require.NoError(t, err)
	for _, path := range pagePaths(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := readPage(t, path)
			t.Chdir(t.TempDir())
			s := &shell{page: t, root: root}
			for i, b := range p.blocks {
				t.Run("line "+strconv.Itoa(b.line), func(t *testing.T) { s.runBlock(t, p.blocks[:i], b, p.blocks[i+1:]) })
			}
		})
	}
}

func (s *shell) runBlock(t *testing.T, earlier []block, b block, later []block) {
	switch {
	case b.options["file"] != "":
		require.True(t, slices.ContainsFunc(later, func(b block) bool { return b.language == "console" }), "no command uses this file")
		writeFile(t, b.options["file"], b.text)
	case b.options["from"] != "":
		source, err := os.ReadFile(filepath.Join(s.root, b.options["from"]))
		require.NoError(t, err)
		require.Contains(t, strings.Join(strings.Fields(string(source)), " "), strings.Join(strings.Fields(b.text), " "))
	case b.language == "console":
		s.runConsole(t, b)
	case b.isScript():
		sandboxctl(t, "check", writePack(t, b.text))
	case b.language == "jsonl" && len(earlier) > 0 && earlier[len(earlier)-1].isScript():
		require.Contains(t, b.text, `"expect"`)
		pack := writePack(t, earlier[len(earlier)-1].text)
		writeFile(t, filepath.Join(pack, "tests", "example.jsonl"), b.text)
		sandboxctl(t, "test", pack)
	case b.language != "text" && b.language != "sh":
		t.Fatalf("there is no way to check this %q block; see the top of docs_test.go", b.language)
	}
}

func (b block) isScript() bool { return b.language == "lua" && len(b.options) == 0 }

// writePack returns the folder of a new pack with one script.
func writePack(t *testing.T, script string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "demo")
	writeFile(t, filepath.Join(dir, "pack.toml"), `depends = ["base"]`)
	writeFile(t, filepath.Join(dir, "scripts", "main.lua"), script)
	return dir
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o750))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}
