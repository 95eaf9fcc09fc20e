package save

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// PacksOf returns what a save keeps of loaded packs.
func PacksOf(set *loader.Set) []Pack {
	packs := make([]Pack, len(set.Sources))
	for i, source := range set.Sources {
		packs[i] = Pack{Name: source.Name, Files: source.Files}
	}
	return packs
}

// Sources turns saved packs back into what [loader.Build] takes.
func Sources(packs []Pack) (sources []*loader.Source, problems diag.Problems) {
	for _, p := range packs {
		source, found := loader.FromFiles(p.Name, p.Files)
		sources = append(sources, source)
		problems = append(problems, found...)
	}
	return sources, problems
}

// LoadWorld opens a saved world under packs that need not be its own, and runs their migrations. If one
// fails, the error is a [diag.Problems]. Its message names the file, unless that is empty.
func LoadWorld(set *loader.Set, saved []byte, file string) (engine.WorldState, error) {
	return readWorld(set, engine.InSavedOrder(saved), engine.Revision, file)
}

// ReadWorld is LoadWorld for a stream that has no name; see [engine.ReadWorld].
func ReadWorld(set *loader.Set, saved io.Reader, revision int) (engine.WorldState, error) {
	return readWorld(set, saved, revision, "")
}

func readWorld(set *loader.Set, saved io.Reader, revision int, file string) (engine.WorldState, error) {
	world, err := engine.ReadWorld(set.Rules, saved, revision)
	failure, migrationFailed := errors.AsType[*engine.Rejection](err)
	if !migrationFailed {
		return world, err
	}
	problem := set.ScriptProblem(failure, diag.Pos{File: cmp.Or(file, set.Sources[0].Dir)})
	problem.Message = fmt.Sprintf("migrating %s failed: %s", cmp.Or(file, "the world"), problem.Message)
	return world, diag.Problems{problem}
}
