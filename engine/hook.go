package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

// A HookFunc is content's own code. It reads and changes the world only through tx, which it must not
// keep, and must give the same outcome for the same draft on every machine. It must be safe for
// concurrent use. An error rolls back its request, as the [*Rejection] that it is or else as
// [ScriptError]. On [Tick] and [Die] it rolls back just the hook, and becomes an event.
type HookFunc func(tx *Tx, call Call) (Value, error)

// A Hook is a HookFunc with the pack whose data and budget it uses. The zero Hook does nothing.
type Hook struct {
	Pack string
	Run  HookFunc
}

func (h Hook) exists() bool { return h.Run != nil }

// A Call is what a hook is called about. Each place that takes a hook says which fields it sets.
type Call struct {
	Request  Request
	Entity   Entity
	Value    float64 // of an effect
	PlayerID string
}

// A RequestHook is a hook on the requests of one type. It gets the Call's Request.
type RequestHook struct {
	Type string
	Hook
}

// A PackDef is what the engine knows of a pack. Its hooks may be listed elsewhere in [Content] too.
type PackDef struct {
	Name       string
	Version    string     // such as "1.2.0"; "0" if empty
	Create     []HookFunc // run once, by [NewWorld]
	View       HookFunc   // gets the Call's PlayerID, and returns what that player may see of the pack's data
	Migrations []Migration

	version version.Version
}

// A Migration runs once, when [LoadWorld] opens a save from a version of its pack before Version.
type Migration struct {
	Version string
	Run     HookFunc

	version version.Version
}

func (r *GameRules) hasPack(name string) bool {
	return slices.ContainsFunc(r.packs, func(pack PackDef) bool { return pack.Name == name })
}

func (r *GameRules) buildScripts(content Content, report reporter) {
	for _, pack := range content.Packs {
		report := report.at("packs", pack.Name)
		if report.ok(checkLabel("a pack's name", pack.Name)) && r.hasPack(pack.Name) {
			report.errorf("pack %q is defined twice", pack.Name)
		}
		r.packs = append(r.packs, buildPack(pack, report))
	}
	r.requests = map[string]*RequestDef{}
	for _, def := range content.Requests {
		r.addRequest(def, report.at("requests", def.Type))
	}
	r.before = r.indexHooks(content.Before, report.at("before"))
	r.after = r.indexHooks(content.After, report.at("after"))
}

func buildPack(pack PackDef, report reporter) PackDef {
	parse := func(text string, report reporter) version.Version {
		v, err := version.Parse(cmp.Or(text, "0"))
		if err != nil {
			report.errorf("%v", err)
		}
		return v
	}
	pack.version = parse(pack.Version, report.at("version"))
	pack.Create = slices.Clone(pack.Create)
	pack.Migrations = slices.Clone(pack.Migrations)
	for i := range pack.Migrations {
		m := &pack.Migrations[i]
		report := report.at("migrations").index(i)
		m.version = parse(m.Version, report)
		if m.version.Compare(pack.version) > 0 {
			report.errorf("the migration is to version %v, but the pack's version is only %v", m.version, pack.version)
		}
	}
	slices.SortStableFunc(pack.Migrations, func(a, b Migration) int { return a.version.Compare(b.version) })
	return pack
}

func (r *GameRules) indexHooks(hooks []RequestHook, report reporter) map[string][]Hook {
	byType := map[string][]Hook{}
	for i, hook := range hooks {
		key := strings.ToLower(hook.Type)
		if _, known := r.blankRequest([]byte(key)); !known {
			report.index(i).ok(r.unknownRequest(hook.Type))
		}
		byType[key] = append(byType[key], hook.Hook)
	}
	return byType
}

func (r *GameRules) unknownRequest(name string) error {
	return reject(UnknownRequest, "unknown request type %q%s", name, suggest.Choices(name, r.RequestTypes()))
}
