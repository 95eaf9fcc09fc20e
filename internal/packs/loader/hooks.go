package loader

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A placedHook is a call of sandbox.before, on, view or migrate.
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
		def := engine.PackDef{Name: p.Name, Version: p.Version.String()}
		var view *placedHook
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

func pathKey(path []string) string { return strings.Join(path, "\x00") }

func (b *builder) isRequestType(name string) bool {
	name = strings.ToLower(name)
	return b.requests.byFolded[name] != nil || engine.IsBuiltInRequest(name)
}

// hook reads a definition's function as a hook.
func (f *fields) hook(key string, signature scripting.Signature) engine.Hook {
	if function, given := f.function(key).Get(); given {
		return function.AsHook(f.label(key), signature)
	}
	return engine.Hook{}
}

func (f *fields) function(key string) engine.Optional[scripting.Function] {
	return read(f, key, func(n *diag.Node, what string) (scripting.Function, bool) {
		function, ok := n.Script.(scripting.Function)
		if !ok {
			f.reject(n, "%s must be a function, in a .lua file, not %s", what, describe(n))
		}
		return function, ok
	})
}

// label names one of a definition's functions in the profile, as in "poison: apply".
func (f *fields) label(key string) string { return f.subject + key }

func readRequest(f *fields, name string) engine.RequestDef {
	f.require(scripting.HandleField)
	return engine.RequestDef{
		Type:     name,
		Handle:   f.hook(scripting.HandleField, scripting.Handler),
		Operator: f.flag("operator"),
		Help:     f.text("help").Or(""),
		Fields:   read(f, "fields", f.asFieldDefs),
	}
}

// asFieldDefs reads { name = TYPE }, or a list of names that may hold anything.
func (f *fields) asFieldDefs(n *diag.Node, what string) (defs []engine.FieldDef, ok bool) {
	for _, item := range n.Items {
		if name, ok := f.asText(item, "each entry of "+what); ok {
			def := engine.FieldDef{Type: "any"}
			def.Name, def.Optional = strings.CutSuffix(name, "?")
			defs = append(defs, def)
		}
	}
	for _, field := range n.Fields {
		def := engine.FieldDef{Name: field.Key, Type: field.Value.Text}
		if field.Value.Kind != diag.String {
			def.Type = "any"
			if details := f.inner(field.Value, "the type of "+field.Key+", unless it is text,"); details != nil {
				def.Type = details.text("type").Or("any")
				def.Optional = details.flag("optional")
				def.Min = details.number("min")
				def.Max = details.number("max")
				details.finish()
			}
		}
		if required, optional := strings.CutSuffix(def.Type, "?"); optional {
			def.Type, def.Optional = required, true
		}
		defs = append(defs, def)
	}
	return defs, n.Kind == diag.List || f.is(n, what, diag.Table)
}
