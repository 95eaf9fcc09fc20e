package loader

import (
	"path"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

const dataFolder = "data"

// readData parses the pack's own data files, which are named by their path without "data/" and ".toml".
func (b *builder) readData(p *loadedPack) {
	p.data = map[string]engine.Table{}
	p.dataTrees = map[string]*diag.Node{}
	for _, file := range p.filesIn(dataFolder) {
		root, problems := tomltree.Parse(p.Path(file), p.Files[file])
		b.problems = append(b.problems, problems...)
		name := strings.TrimSuffix(strings.TrimPrefix(file, dataFolder+"/"), path.Ext(file))
		p.data[name], _ = plainValue(root).(engine.Table)
		p.dataTrees[name] = root
	}
}

// dataFor returns the tables that a pack sees: its own and its dependencies'. Each is the first of its
// name among those, under the overrides of every pack that depends on that one. So packs that know
// nothing of each other may use the same name.
func (b *builder) dataFor(p *loadedPack) map[string]engine.Table {
	tables := map[string]engine.Table{}
	owners := map[string]*loadedPack{}
	for _, other := range b.packs {
		for name, table := range other.data {
			if owner := owners[name]; owner == nil && p.uses[other] {
				tables[name], owners[name] = table, other
			} else if owner != nil && (other.uses[owner] || p.uses[other]) {
				tables[name] = merged(tables[name], table)
			}
		}
	}
	return tables
}

// merged overrides key by key, at any depth. A list is replaced whole.
func merged(base, changes engine.Table) engine.Table {
	for key, change := range changes.All() {
		old, wasTable := base.Get(key).(engine.Table)
		if inner, isTable := change.(engine.Table); isTable && wasTable && !inner.IsList() && !old.IsList() {
			change = merged(old, inner)
		}
		base = base.Set(key, change)
	}
	return base
}
