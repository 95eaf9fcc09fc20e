package pack

import (
	"errors"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/launch"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// Packs are packs that have loaded together without errors. They come from [Load] or [ReadSave], never
// change, and are safe for concurrent use. Any number of worlds can run under them.
type Packs struct {
	origin //nolint:unused // launch.Unseal reaches it through its method

	set      *loader.Set
	warnings Problems
}

// origin tells package server where the packs came from, so that it can read them again.
type origin = launch.Sealed //nolint:unused // it is embedded in Packs

// Load reads the packs that [Builtin], [Dir] and [FS] name, with those that they depend on, and runs the
// top level of their scripts. A dependency is one of the packs named, or "base", or one that a pack.lock pins,
// or is looked for beside the folder of the pack that needs it, then in each [SearchPath], then among the built-in games.
//
// If the packs can be found but have mistakes, the error is a [Problems].
func Load(options ...Option) (*Packs, error) {
	from, err := gather(options)
	if err != nil {
		return nil, err
	}
	if len(from.Refs) == 0 {
		return nil, errors.New("pack.Load: no pack is named; give pack.Builtin, pack.Dir or pack.FS")
	}
	sources, problems, err := launch.FindPacks(from)
	if err != nil {
		return nil, err
	}
	return build(from, sources, problems)
}

// build takes sources with the problems that were found in reading them.
func build(from launch.Options, sources []*loader.Source, problems diag.Problems) (*Packs, error) {
	set, found := loader.Build(sources, from.Log)
	problems = append(problems, found...)
	problems.Sort()
	if problems.HasErrors() {
		return nil, problemsOf(problems)
	}
	packs := &Packs{set: set, warnings: problemsOf(problems)}
	from.Sources = sources
	*launch.Unseal(packs) = from
	return packs, nil
}

// Rules returns what the packs define: their items, recipes, mobs, effects and requests.
func (p *Packs) Rules() *engine.GameRules { return p.set.Rules }

// Names returns the packs' names in load order, dependencies included.
func (p *Packs) Names() []string {
	names := make([]string, len(p.set.Sources))
	for i, source := range p.set.Sources {
		names[i] = source.Name
	}
	return names
}

// Warnings returns what was doubtful in the packs but did not stop them loading, such as a file that is not read.
func (p *Packs) Warnings() []Problem { return slices.Clone(p.warnings) }
