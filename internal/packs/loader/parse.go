package loader

import (
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A parsedFile is what [tomltree.Parse] made of a file.
type parsedFile struct {
	root     *diag.Node
	problems diag.Problems
}

// manifestTree parses the manifest. After a syntax error it returns what stands above the error, so that
// the pack can still be found by its name, and notes that its dependencies are unknown.
func (s *Source) manifestTree() (*diag.Node, diag.Problems) {
	file := s.Path(manifestFile)
	root, problems := tomltree.Parse(file, s.Files[manifestFile])
	if root.Broken {
		s.unreadable = true
		lines := strings.SplitAfter(s.Files[manifestFile], "\n")
		above := min(max(problems[0].Pos.Line-1, 0), len(lines))
		root, _ = tomltree.Parse(file, strings.Join(lines[:above], ""))
	}
	return root, problems
}

// parseDefinitions parses a pack's TOML files of definitions side by side, and returns them by name.
func (b *builder) parseDefinitions(p *loadedPack) map[string]*parsedFile {
	parsed := map[string]*parsedFile{}
	var parsing sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, r := range b.registries() {
		for _, file := range slices.DeleteFunc(p.filesIn(r.folder()), IsLua) {
			result := new(parsedFile)
			parsed[file] = result
			cores <- struct{}{}
			parsing.Go(func() {
				result.root, result.problems = tomltree.Parse(p.Path(file), p.Files[file])
				<-cores
			})
		}
	}
	parsing.Wait()
	return parsed
}
