package launch

import (
	"maps"

	"github.com/sandboxctl/sandboxctl/content"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
)

// builtInConsole, with the modules that it requires, is most of the built-in pack's Lua. It defines no rule.
const builtInConsole = "scripts/console.lua"

// skipUnusedConsole leaves out the built-in console where nothing could tell. Another pack could: it may require
// the console's modules, rebind its keys, or change the data and the budget that it loads with. And any other
// console, be it an edited copy of this one, may have mistakes to report.
func (o *opener) skipUnusedConsole(sources []*loader.Source) {
	if o.NoConsole && o.Sources == nil && len(sources) == 1 && isBuiltIn(sources[0]) {
		sources[0].SkipScript(builtInConsole)
	}
}

func isBuiltIn(source *loader.Source) bool {
	if source.Name != content.Name {
		return false
	}
	if source.FS != nil {
		return source.FS == content.FS
	}
	present, _ := loader.Read(content.FS, content.Name, content.Name) // a save may hold another release's
	return maps.Equal(source.Files, present.Files)
}
