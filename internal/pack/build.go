package pack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/doc"
	"github.com/sandboxctl/sandboxctl/internal/tomldoc"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A Set is some packs, loaded together.
type Set struct {
	Sources []*Source         // in load order
	Rules   *engine.GameRules // nil if there were errors

	outline *engine.GameRules // after errors, enough of the rules to check a world's references
	gaps    gaps
}

// Build loads packs, and returns every problem that it finds. Their scripts print to log.
func Build(sources []*Source, log func(scripting.LogEntry)) (*Set, doc.Problems) {
	b := &builder{lua: scripting.NewLoader(log)}
	b.effects, b.items = newRegistry("effect", &b.problems), newRegistry("item", &b.problems)
	b.recipes, b.mobs = newRegistry("recipe", &b.problems), newRegistry("mob", &b.problems)
	var complete bool
	b.packs, complete = loadOrder(sources, &b.problems)
	b.gaps.unbounded = !complete
	set := &Set{}
	for _, p := range b.packs {
		set.Sources = append(set.Sources, p.Source)
		b.gaps.unbounded = b.gaps.unbounded || p.unreadable
		b.load(p)
	}
	content := b.content()
	rules, err := engine.NewGameRules(content)
	found, _ := errors.AsType[engine.Problems](err)
	for _, problem := range found {
		b.blame(problem)
	}
	b.checkUses()
	if err == nil && !b.problems.HasErrors() && !b.gaps.unbounded {
		set.Rules = rules
	} else {
		set.outline, set.gaps = outline(content), b.gaps
	}
	if set.Rules == nil && !b.problems.HasErrors() && !b.gaps.unbounded {
		b.problems.Errorf(doc.Pos{File: b.packs[0].Dir}, "%v", err)
	}
	return set, b.problems
}

type builder struct {
	packs                         []*loadedPack
	effects, items, recipes, mobs *registry
	lua                           *scripting.Loader
	problems                      doc.Problems
	gaps                          gaps
}

func (b *builder) registries() []*registry { return []*registry{b.effects, b.items, b.recipes, b.mobs} }

func (b *builder) registry(noun string) *registry {
	all := b.registries()
	return all[slices.IndexFunc(all, func(r *registry) bool { return r.noun == noun })]
}

func (b *builder) load(p *loadedPack) {
	lua := b.lua.Open(scripting.Pack{Name: p.Name, Files: p.Files})
	defer lua.Close()
	for _, r := range b.registries() {
		for _, file := range p.filesIn(r.folder()) {
			if isLua(file) {
				b.runLua(p, lua, file)
			} else {
				b.readTOML(p, r, file)
			}
		}
	}
}

func (b *builder) readTOML(p *loadedPack, r *registry, file string) {
	root, problems := tomldoc.Parse(p.Path(file), p.Files[file])
	if b.problems = append(b.problems, problems...); root.Broken {
		b.gaps.brokenTexts = append(b.gaps.brokenTexts, p.Files[file])
	}
	for _, field := range root.Fields {
		r.enter(p, field.Key, field.Pos, field.Value)
	}
}

func (b *builder) runLua(p *loadedPack, lua *scripting.PackLoader, file string) {
	defs, err := lua.Run(file)
	for _, def := range defs {
		pos := b.scriptPos(def.File, def.Line, p.Path(file))
		b.registry(def.Kind).enter(p, def.ID, pos, definitionNode(def, pos))
	}
	if failure, ok := errors.AsType[*scripting.Error](err); ok {
		b.problems.Errorf(b.scriptPos(failure.File, failure.Line, p.Path(file)), "%s", failure.Message)
		b.gaps.brokenTexts = append(b.gaps.brokenTexts, p.Files[file])
	}
}

// scriptPos turns the name that scripts know a file by into its path.
func (b *builder) scriptPos(file string, line int, fallback string) doc.Pos {
	for _, p := range b.packs {
		if within, ok := strings.CutPrefix(file, p.Name+"/"); ok {
			return doc.Pos{File: p.Path(within), Line: line}
		}
	}
	return doc.Pos{File: fallback}
}

func (b *builder) content() engine.Content {
	content := engine.Content{
		Effects: readAll(b.effects, readEffect),
		Items:   readAll(b.items, readItem),
		Recipes: readAll(b.recipes, readRecipe),
		Mobs:    readAll(b.mobs, readMob),
	}
	for _, p := range b.packs {
		settings, f := p.settings, newFields(p.root, "", &b.problems)
		for _, problem := range engine.CheckSettings(settings) {
			f.blame(problem.Path, problem.Message)
			settings = settings.With(problem.Path[1], nil)
		}
		for name, value := range settings.All() {
			content.Settings = content.Settings.Set(name, value)
		}
	}
	return content
}

// blame reports one of the engine's problems where its definition was written.
func (b *builder) blame(problem engine.Problem) {
	def := b.registry(strings.TrimSuffix(problem.Path[0], "s")).byID[problem.Path[1]]
	path := problem.Path[2:]
	if noun, dangling := strings.CutPrefix(string(problem.Code), "unknown_"); dangling {
		id := referenceAt(def.node, path)
		if at, gone := b.registry(noun).removed[id]; gone {
			problem.Message = fmt.Sprintf("the %s %q was removed at %v", noun, id, at)
		} else if b.gaps.explain(problem, def.node, path) {
			return
		}
	}
	def.reader.blame(path, problem.Message)
}

// checkUses warns about the references that hold only because of a pack that nobody asked for.
func (b *builder) checkUses() {
	if len(b.packs) < 2 {
		return
	}
	use := func(def *definition, key string, r *registry, id string, pos doc.Pos) {
		def.authorOf(key).noteUse(r, r.byID[id], pos)
	}
	useText := func(def *definition, key string, r *registry, n *doc.Node) {
		if n != nil {
			use(def, key, r, n.Text, n.Pos)
		}
	}
	for _, id := range b.items.ids() {
		def := b.items.byID[id]
		if effects := def.node.Get("effects"); effects != nil {
			for _, entry := range effects.Items {
				useText(def, "effects", b.effects, entry.Get("effect"))
			}
		}
	}
	for _, id := range b.recipes.ids() {
		def := b.recipes.byID[id]
		useText(def, "output", b.items, def.node.Get("output"))
		if inputs := def.node.Get("inputs"); inputs != nil {
			for _, input := range inputs.Fields {
				use(def, "inputs", b.items, input.Key, input.Pos)
			}
		}
	}
}
