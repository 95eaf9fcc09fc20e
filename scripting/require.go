package scripting

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

const moduleFolder = "lib/"

// require runs a module once, with the globals of the pack that holds it, and returns what it returned.
func (p *PackLoader) require(t *vm.Thread) int {
	name := checkText(t, 1)
	owner, path := p.findModule(t, name)
	value, started := owner.modules[path]
	switch {
	case value != nil:
		return t.Return(value)
	case started:
		t.Raise("the module %q requires itself, directly or through others", name)
	}
	h, isLoading := t.Host().(*loadHost)
	if !isLoading {
		t.Raise("the module %q was not loaded with the pack; require it at the top of a file", name)
	}
	t.Charge(int64(len(owner.pack.Files[path])), 0)
	chunk, err := owner.compile(path)
	if err != nil {
		t.Abort(err)
	}
	owner.modules[path] = nil
	defer func() {
		if owner.modules[path] == nil { // it failed
			delete(owner.modules, path)
			owner.chunks[path] = chunk
		}
	}()
	value = t.Run(chunk, owner.globals, lua.LString(name))
	if value == lua.LNil {
		value = lua.LTrue
	}
	owner.modules[path] = value
	h.pack.kept = append(h.pack.kept, value)
	if owner.closed {
		p.loader.runtime.Freeze(value) // no pack may change another's module
	}
	return t.Return(value)
}

func (p *PackLoader) findModule(t *vm.Thread, name string) (owner *PackLoader, path string) {
	t.Charge(int64(10+len(name)), 0)
	owner = p
	if packName, module, qualified := strings.Cut(name, ":"); qualified {
		owner, name = p.loader.packs[packName], module
		if owner != p && (owner == nil || !slices.Contains(p.pack.Uses, packName)) {
			t.Raise("cannot require from the pack %q, which is not a loaded dependency of %q%s",
				packName, p.pack.Name, suggest.Hint(packName, slices.Values(p.pack.Uses)))
		}
	}
	path = moduleFolder + strings.ReplaceAll(name, ".", "/") + ".lua"
	if _, exists := owner.pack.Files[path]; !exists {
		t.Charge(int64(100*len(owner.pack.Files)), 0)
		t.Raise("no module %q: the pack %q has no %s%s", name, owner.pack.Name, path, suggest.Hint(name, slices.Values(owner.moduleNames())))
	}
	return owner, path
}

func (p *PackLoader) moduleNames() (names []string) {
	for _, path := range slices.Sorted(maps.Keys(p.pack.Files)) {
		if within, ok := strings.CutPrefix(path, moduleFolder); ok {
			names = append(names, strings.ReplaceAll(strings.TrimSuffix(within, ".lua"), "/", "."))
		}
	}
	return names
}
