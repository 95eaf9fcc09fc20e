package loader

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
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

var requestKeys = definitionTable(schema.Table{Name: "request", Class: "RequestDef", Help: "A type of request."},
	key(scripting.HandleField, "Does the work, and returns the output.", aHandler,
		func(d *engine.RequestDef) *engine.Hook { return &d.Handle }).required(),
	key("operator", "Players may not send it over a network. False by default, unless it replaces a request of the operator's.", aFlag,
		func(d *engine.RequestDef) *bool { return &d.Operator }),
	key("help", "One line for `sandboxctl requests`.", aText,
		func(d *engine.RequestDef) *string { return &d.Help }),
	key("fields", `The only fields allowed, besides actor: types by name, or a list of names. A final "?" makes one optional.`, optional(someFields),
		func(d *engine.RequestDef) *engine.Optional[[]engine.FieldDef] { return &d.Fields }),
)

var fieldKeys = newTable(schema.Table{Name: "field", Class: "FieldDef", Help: "One field of a request."},
	key("type", `What the field holds; "any" by default.`, aFieldType,
		func(d *engine.FieldDef) *string { return &d.Type }),
	key("optional", "It may be left out.", aFlag,
		func(d *engine.FieldDef) *bool { return &d.Optional }),
	key("min", "The least that a number or an integer may be.", optional(aNumber),
		func(d *engine.FieldDef) *engine.Optional[float64] { return &d.Min }),
	key("max", "The most that a number or an integer may be.", optional(aNumber),
		func(d *engine.FieldDef) *engine.Optional[float64] { return &d.Max }),
)

var (
	aFieldType = valueType[string]{
		Type: schema.Type{Base: schema.String, Choices: engine.FieldTypes(), Lua: "sandbox.FieldType"},
		read: (*fields).asText,
	}
	someFields = valueType[[]engine.FieldDef]{
		Type: schema.Type{Table: &fieldKeys.Table, Lua: "table<string, sandbox.FieldType|string|sandbox.FieldDef>|string[]"},
		read: (*fields).asFieldDefs,
	}
)

func readRequest(f *fields, name string) engine.RequestDef {
	def := requestKeys.read(f, engine.RequestDef{Type: name})
	def.OpensBuiltIn = !def.Operator && f.node.Get("operator") != nil
	return def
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
				def = fieldKeys.read(details, def)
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
