// Package packtest runs the tests that a pack carries: batches whose "expect" fields say what each
// request must give, and scripts in Lua. It also says what counts as a [Fault], for them and for the fuzzer.
package packtest

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// Where a pack keeps its tests, and the world that they start in.
const (
	Folder    = "tests"
	WorldFile = Folder + "/" + loader.WorldFile
)

// Find returns the paths of a pack's tests in name order. It warns of files that look like tests but are not run.
func Find(source *loader.Source) ([]string, diag.Problems) {
	f := finder{source: source}
	if source.Has(Folder) {
		f.visit(Folder)
	}
	return f.files, f.problems
}

type finder struct {
	source   *loader.Source
	files    []string
	problems diag.Problems
	visited  []fs.FileInfo // folders, since symbolic links may lead to one twice
}

func (f *finder) visit(file string) {
	at := diag.Pos{File: f.source.Path(file)}
	name := strings.ToLower(path.Base(file))
	switch info, err := fs.Stat(f.source.FS, file); {
	case err == nil && info.IsDir():
		f.visitFolder(file, info)
	case file == WorldFile:
	case path.Ext(name) == ".jsonl", loader.IsLua(name):
		f.files = append(f.files, file)
	case strings.Contains(name, ".toml"):
		f.problems.Warnf(at, "not read: the world of the tests is %s", WorldFile)
	case strings.Contains(name, "json") || !slices.Contains([]string{".md", ".txt"}, path.Ext(name)):
		f.problems.Warnf(at, "not run: tests are the files in %s/ that end in .jsonl or .lua", Folder)
	}
}

func (f *finder) visitFolder(folder string, info fs.FileInfo) {
	if slices.ContainsFunc(f.visited, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		f.problems.Warnf(diag.Pos{File: f.source.Path(folder)}, "not read: it is a link to a folder that has been read")
		return
	}
	f.visited = append(f.visited, info)
	entries, err := fs.ReadDir(f.source.FS, folder)
	if err != nil {
		f.problems = append(f.problems, loader.FileProblem(f.source.Path(folder), err))
	}
	for _, entry := range entries {
		if !loader.IsLeftover(entry.Name()) {
			f.visit(folder + "/" + entry.Name())
		}
	}
}

// Check finds the mistakes in a pack's tests that show without running them.
func Check(set *loader.Set, source *loader.Source) diag.Problems {
	files, problems := Find(source)
	if source.Has(WorldFile) {
		text, found := source.ReadText(WorldFile)
		if len(found) == 0 {
			_, found = set.ParseWorld(source.Path(WorldFile), text, engine.Optional[uint64]{})
		}
		problems = append(problems, found...)
	}
	if set.Rules == nil { // so the packs' request types are unknown
		return problems
	}
	for _, file := range files {
		if loader.IsLua(file) {
			_, found := readLua(set, source, file)
			for _, problem := range found { // released packs may keep anything there
				problems.Warnf(problem.Pos, "this test cannot run: %s", problem.Message)
			}
			continue
		}
		unreadable := readEntries(source, file, set.Rules, func(entry batch.Entry) {
			if _, err := parseExpectation(entry.Expect); err != nil {
				problems.Errorf(diag.Pos{File: source.Path(file), Line: entry.Line}, "%v", err)
			}
		}, func() {})
		problems = append(problems, unreadable...)
	}
	return problems
}

// readEntries hands over each entry of a test, and returns what stopped it short of the end. It skips a
// request that no longer fits its fields, if it may be refused.
func readEntries(source *loader.Source, file string, rules *engine.GameRules, handle func(batch.Entry), skip func()) diag.Problems {
	name := source.Path(file)
	if info, err := fs.Stat(source.FS, file); err == nil && !info.Mode().IsRegular() { // opening a pipe would block
		return diag.Problems{{Pos: diag.Pos{File: name}, Message: "is a pipe, socket or device, not a regular file"}}
	}
	input, err := source.FS.Open(file)
	if err != nil {
		return diag.Problems{loader.FileProblem(name, err)}
	}
	defer input.Close()
	entries := batch.NewReader(name, input, rules)
	entries.Excuse = func(envelope *engine.Envelope) bool {
		want, _ := parseExpectation(envelope.Expect) // with a mistake in it, it excuses nothing
		_, known := rules.DescribeRequest(envelope.Type())
		if want.anyOK && known {
			skip()
		}
		return want.anyOK && known
	}
	for {
		entry, err := entries.Next()
		switch problems, placed := errors.AsType[diag.Problems](err); {
		case err == nil:
			handle(entry)
		case errors.Is(err, io.EOF):
			return nil
		case placed:
			return problems
		default:
			return diag.Problems{loader.FileProblem(name, err)}
		}
	}
}
