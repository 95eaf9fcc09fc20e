package scripting

import (
	"maps"
	"path"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

const moduleFolder = "lib/"

var (
	standardModules  = []string{"_G", "math", "string", "table"}
	missingLibraries = []string{"coroutine", "debug", "io", "os"}
)

// require runs a module once, with the globals of the pack that holds it, and returns what it returned.
func (p *PackLoader) require(t *vm.Thread) int {
	name := checkText(t, 1)
	t.Charge(int64(10+len(name)), 0)
	owner, module := p.moduleOwner(t, name)
	path, found := owner.findModule(t, module)
	if !found {
		return t.Return(owner.moduleWithoutFile(t, module))
	}
	value, started := owner.modules[path]
	if value == nil && started {
		value = owner.packageEntry("loaded", name) // a module may put itself there early
	}
	switch {
	case value != nil:
		return t.Return(value)
	case started:
		t.Raise("the module %q requires itself, directly or through others", name)
	}
	return t.Return(owner.runModule(t, name, path))
}

// moduleOwner splits "pack:name".
func (p *PackLoader) moduleOwner(t *vm.Thread, name string) (owner *PackLoader, module string) {
	packName, module, qualified := strings.Cut(name, ":")
	if !qualified {
		return p, name
	}
	owner = p.loader.packs[packName]
	if owner != p && (owner == nil || !slices.Contains(p.pack.Uses, packName)) {
		t.Raise("cannot require from the pack %q, which is not a loaded dependency of %q%s",
			packName, p.pack.Name, suggest.Hint(packName, slices.Values(p.pack.Uses)))
	}
	return owner, module
}

// findModule returns the first of a module's possible files that the pack has.
func (p *PackLoader) findModule(t *vm.Thread, name string) (file string, found bool) {
	_, isLoading := t.Host().(*loadHost)
	for _, stem := range p.moduleStems(t, name) {
		for _, file := range []string{stem + ".lua", stem + "/init.lua"} {
			if _, exists := p.pack.Files[file]; exists && strings.HasPrefix(file, moduleFolder) {
				return file, true
			}
			// A save has no such file, so no script may go on after finding one.
			if failure := p.pack.Unreadable[file]; failure != nil && isLoading {
				t.Abort((*vm.Error)(failure))
			}
		}
	}
	return "", false
}

// moduleStems returns the paths that a name may stand for, without their endings.
func (p *PackLoader) moduleStems(t *vm.Thread, name string) []string {
	if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		caller, _ := t.Where()
		return []string{path.Join(path.Dir(strings.TrimPrefix(caller, p.pack.Name+"/")), name)}
	}
	slashed := strings.ReplaceAll(name, ".", "/")
	return []string{
		path.Join(moduleFolder, slashed),
		path.Join(moduleFolder, name), // the file's own name has a dot
		path.Clean(slashed),           // the name starts with "lib."
	}
}

// moduleWithoutFile returns a standard library or an entry of the package table, or raises an error.
func (p *PackLoader) moduleWithoutFile(t *vm.Thread, name string) lua.LValue {
	if value := p.packageEntry("loaded", name); value != nil {
		return value
	}
	if preload := p.packageEntry("preload", name); preload != nil {
		loadingModule(t, name)
		return p.noteLoaded(t, name, t.Invoke(preload, lua.LString(name)))
	}
	if library := p.globals.RawGetString(name); library != lua.LNil && slices.Contains(standardModules, name) {
		return library
	}
	t.Charge(int64(100*len(p.pack.Files)), 0)
	file := moduleFolder + strings.ReplaceAll(name, ".", "/") + ".lua"
	if _, isLoading := t.Host().(*loadHost); isLoading {
		if slices.Contains(missingLibraries, name) {
			t.Raise("no module %q: scripts do not have that part of Lua's library", name)
		}
		stem := p.moduleStems(t, name)[0]
		if !strings.HasPrefix(stem, moduleFolder) {
			t.Raise("no module %q: %s.lua is outside %s, which is where modules go", name, stem, moduleFolder)
		}
		file = stem + ".lua or " + stem + "/init.lua"
	}
	t.Raise("no module %q: the pack %q has no %s%s", name, p.pack.Name, file, suggest.Hint(name, slices.Values(p.moduleNames())))
	return nil
}

// loadingModule returns the pack that is loading, and raises an error if none is.
func loadingModule(t *vm.Thread, name string) *PackLoader {
	h, isLoading := t.Host().(*loadHost)
	if !isLoading {
		t.Raise("the module %q was not loaded with the pack; require it at the top of a file", name)
	}
	return h.pack
}

func (p *PackLoader) runModule(t *vm.Thread, name, file string) lua.LValue {
	requirer := loadingModule(t, name)
	t.Charge(int64(len(p.pack.Files[file])), 0)
	chunk, err := p.compile(file)
	if err != nil {
		t.RaiseAt((*vm.Error)(newError(err)))
	}
	p.modules[file] = nil
	defer func() {
		if p.modules[file] == nil { // it failed
			delete(p.modules, file)
			p.chunks[file] = chunk
		}
	}()
	value := p.noteLoaded(t, name, t.Run(chunk, p.globals, lua.LString(name)))
	p.modules[file] = value
	requirer.kept = append(requirer.kept, value)
	if p.closed {
		p.loader.runtime.Freeze(value) // no pack may change another's module
	}
	return value
}

// MendComments returns Lua source with a "?" for the bytes that are not UTF-8, if they are all in comments.
// Otherwise it returns the source as it is. Old libraries often have an author's name in another encoding.
func MendComments(source string) string {
	mended := strings.ToValidUTF8(source, "?")
	if mended != source && vm.SameTokens(source, mended) {
		return mended
	}
	return source
}

func (p *PackLoader) moduleNames() (names []string) {
	for _, file := range slices.Sorted(maps.Keys(p.pack.Files)) {
		if within, ok := strings.CutPrefix(file, moduleFolder); ok {
			names = append(names, strings.ReplaceAll(strings.TrimSuffix(within, ".lua"), "/", "."))
		}
	}
	return names
}
