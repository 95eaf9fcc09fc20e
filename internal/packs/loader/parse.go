package loader

import (
	"runtime"
	"slices"
	"sync"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// A parsedFile is what [tomldoc.Parse] made of a file.
type parsedFile struct {
	root     *diag.Node
	problems diag.Problems
}

// parseDefinitions parses a pack's TOML files of definitions side by side, and returns them by name.
func (b *builder) parseDefinitions(p *loadedPack) map[string]*parsedFile {
	parsed := map[string]*parsedFile{}
	var parsing sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, r := range b.registries() {
		for _, file := range slices.DeleteFunc(p.filesIn(r.folder()), isLua) {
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
