package loader

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A placedHook is a call of a sandbox function that takes a hook, such as sandbox.on.
type placedHook struct {
	scripting.Definition
	pack *loadedPack
	pos  diag.Pos
}

func (h placedHook) as(signature scripting.Signature) engine.Hook {
	label := fmt.Sprintf("%s (%s:%d)", strings.TrimSpace(h.Kind+" "+h.ID), strings.TrimPrefix(h.File, h.pack.Name+"/"), h.Line)
	return h.Functions[scripting.HandleField].AsHook(label, signature)
}

// addHooks puts the packs and their hooks into content. It returns each hook by the path of the
// engine's problems with it.
func (b *builder) addHooks(content *engine.Content) map[string]placedHook {
	byPath := map[string]placedHook{}
	for _, p := range b.packs {
		def := engine.PackDef{Name: p.Name, Version: p.Version.String(), Exports: map[string]engine.HookFunc{}, Metrics: map[string]engine.HookFunc{}}
		def.Invariants = map[string]engine.HookFunc{}
		var view *placedHook
		named := map[[2]string]diag.Pos{}
		for _, h := range p.hooks {
			note := func(index int, path ...string) { byPath[pathKey(append(path, strconv.Itoa(index)))] = h }
			switch {
			case h.Kind == "view" && view != nil:
				b.problems.Errorf(h.pos, "a pack has one view, and this pack's is at %v", view.pos)
			case h.Kind == "view":
				def.View = h.as(scripting.ViewHook).Run
				view = &h
			case h.Kind == "migrate":
				note(len(def.Migrations), "packs", p.Name, "migrations")
				def.Migrations = append(def.Migrations, engine.Migration{Version: h.ID, Run: h.as(scripting.SetUpHook).Run})
			case h.Kind == "install":
				def.Install = append(def.Install, h.as(scripting.SetUpHook).Run)
			case h.Kind == "export":
				b.addNamed(def.Exports, h, scripting.ExportHook, named)
			case h.Kind == "metric":
				b.addNamed(def.Metrics, h, scripting.MetricHook, named)
			case h.Kind == "invariant":
				b.addNamed(def.Invariants, h, scripting.InvariantHook, named)
			case h.Kind == "listen":
				note(len(content.Listeners), "listeners")
				content.Listeners = append(content.Listeners, engine.Listener{Event: h.ID, Hook: h.as(scripting.ListenerHook)})
			case h.Kind == "guard":
				note(len(content.Guards), "guards")
				content.Guards = append(content.Guards, engine.Guard{Kind: h.ID, Hook: h.as(scripting.GuardHook)})
			case h.Kind == "on" && strings.EqualFold(h.ID, "create"):
				def.Create = append(def.Create, h.as(scripting.SetUpHook).Run)
			case len(p.absent) > 0 && !b.isRequestType(h.ID):
				b.problems.Warnf(h.pos, "there is no request %q without the optional pack %q, so this hook is ignored", h.ID, p.absent[0])
			case h.Kind == "on":
				note(len(content.After), "after")
				content.After = append(content.After, engine.RequestHook{Type: h.ID, Hook: h.as(scripting.RequestHook)})
			default:
				note(len(content.Before), "before")
				content.Before = append(content.Before, engine.RequestHook{Type: h.ID, Hook: h.as(scripting.RequestHook)})
			}
		}
		content.Packs = append(content.Packs, def)
	}
	return byPath
}

// addNamed adds an export, a metric or an invariant to a pack's others. It takes the places of the earlier ones, by kind and name.
func (b *builder) addNamed(hooks map[string]engine.HookFunc, h placedHook, signature scripting.Signature, places map[[2]string]diag.Pos) {
	if h.ID == "" || (strings.Contains(h.ID, ":") && h.Kind != "invariant") { // whose name may be a sentence
		b.problems.Errorf(h.pos, `the %s needs a plain name, such as "total", which others know as "%s:total"`, h.Kind, h.pack.Name)
	}
	key := [2]string{h.Kind, h.ID}
	if first, twice := places[key]; twice {
		b.problems.Errorf(h.pos, "the %s %q is defined twice: first at %v", h.Kind, h.ID, first)
		return
	}
	places[key] = h.pos
	hooks[h.ID] = h.as(signature).Run
}

func pathKey(path []string) string { return strings.Join(path, "\x00") }

func (b *builder) isRequestType(name string) bool {
	name = strings.ToLower(name)
	return b.requests.byFolded[name] != nil || engine.IsBuiltInRequest(name)
}
