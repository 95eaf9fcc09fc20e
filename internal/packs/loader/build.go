package loader

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// A Set is some packs, loaded together.
type Set struct {
	Sources []*Source         // in load order
	Rules   *engine.GameRules // nil if there were errors
	Console Console

	lua       *scripting.Loader
	packLua   map[*Source]*scripting.PackLoader
	content   engine.Content    // what Rules were made of
	outline   *engine.GameRules // after errors, enough of the rules to check a world's references
	gaps      gaps
	places    map[string]map[string]diag.Pos // by sort and ID
	sprites   map[[2]string]string           // likewise
	overrides map[[2]string][]diag.Pos       // likewise
}

// Profile returns what the packs' scripts have spent so far.
func (s *Set) Profile() []scripting.Usage { return s.lua.Profile() }

// NewTally returns a count of what the scripts spend in one world.
func (s *Set) NewTally() *scripting.Tally { return s.lua.NewTally() }

// ScriptPos turns the name that scripts know a file by into its path, and reports whether it is one.
func (s *Set) ScriptPos(file string, line int) (diag.Pos, bool) {
	for _, source := range s.Sources {
		if within, ok := strings.CutPrefix(file, source.Name+"/"); ok {
			return diag.Pos{File: source.Path(within), Line: line}, true
		}
	}
	return diag.Pos{}, false
}

// ScriptProblem words the failure of a hook that runs outside any request, such as a migration.
// If it has no place of its own, it gets the one given.
func (s *Set) ScriptProblem(failure *engine.Rejection, fallback diag.Pos) diag.Problem {
	pos, ok := s.ScriptPos(failure.File, failure.Line)
	if !ok {
		return diag.Problem{Pos: fallback, Message: "a script refused it: " + failure.Message}
	}
	return diag.Problem{Pos: pos, Message: strings.TrimPrefix(failure.Message, fmt.Sprintf("%s:%d: ", failure.File, failure.Line))}
}

// Build loads packs, and returns every problem that it finds. Their scripts print to log.
func Build(sources []*Source, log func(scripting.LogEntry)) (*Set, diag.Problems) {
	return BuildWith(sources, scripting.Options{Log: log})
}

// BuildWith is Build with more options for the scripts. It fills in those that follow from the packs.
func BuildWith(sources []*Source, options scripting.Options) (*Set, diag.Problems) {
	b := newBuilder(sources)
	settings := b.settings()
	options.Budget = engine.LoadBudget(settings)
	options.Rules = b.publishedRules
	options.Packs = b.packNames()
	b.set.lua = scripting.NewLoader(options)
	for _, p := range b.packs {
		b.readData(p)
	}
	b.warnOfRivalData()
	for _, p := range b.packs {
		b.load(p)
	}
	b.checkUses()
	b.followAliases()
	b.runFinally()
	b.followAliases()
	b.set.lua.Finish()
	b.warnOfEmptyTags()
	b.notePlaces()
	b.findSprites()
	b.finish(engine.Content{
		Stats:    readAll(b.stats, readStat),
		Effects:  readAll(b.effects, effectReader{b, b.packStats()}.read),
		Items:    readAll(b.items, readItem),
		Recipes:  readAll(b.recipes, readRecipe),
		Mobs:     readAll(b.mobs, readMob),
		Requests: readAll(b.requests, readRequest),
		Settings: settings,

		Fingerprint: fingerprint(b.set.Sources),
	})
	return b.set, b.problems
}

func fingerprint(sources []*Source) string {
	sum := sha256.New()
	for _, source := range sources {
		for _, path := range slices.Sorted(maps.Keys(source.Files)) {
			fmt.Fprintf(sum, "%q %q %d ", source.Name, path, len(source.Files[path]))
			_, _ = io.WriteString(sum, source.Files[path]) // a hash takes anything
		}
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

type builder struct {
	set                                            *Set
	packs                                          []*loadedPack
	stats, effects, items, recipes, mobs, requests *registry
	tags                                           engine.Table // for sandbox.rules
	problems                                       diag.Problems
}

func newBuilder(sources []*Source) *builder {
	b := &builder{set: &Set{packLua: map[*Source]*scripting.PackLoader{}}}
	b.stats = newRegistry(&statKeys.Table, &b.problems, &b.set.gaps)
	b.effects = newRegistry(&effectKeys.Table, &b.problems, &b.set.gaps)
	b.items = newRegistry(&itemKeys.Table, &b.problems, &b.set.gaps)
	b.recipes = newRegistry(&recipeKeys.Table, &b.problems, &b.set.gaps)
	b.mobs = newRegistry(&mobKeys.Table, &b.problems, &b.set.gaps)
	b.requests = newRegistry(&requestKeys.Table, &b.problems, &b.set.gaps)
	packs, complete := loadOrder(sources, &b.problems)
	for _, p := range packs {
		b.set.Sources = append(b.set.Sources, p.Source)
		complete = complete && !p.unreadable
	}
	b.packs, b.set.gaps.unbounded = packs, !complete
	return b
}

func (b *builder) packNames() (names []string) {
	for _, p := range b.packs {
		names = append(names, p.Name)
	}
	return names
}

// registries returns those that have a folder, in the order in which the folders are read.
func (b *builder) registries() []*registry {
	return []*registry{b.stats, b.effects, b.items, b.recipes, b.mobs}
}

// registry returns the one for a sort of definition, or nil.
func (b *builder) registry(noun string) *registry {
	for _, r := range append(b.registries(), b.requests) {
		if r.noun == noun {
			return r
		}
	}
	return nil
}

// settings merges those of the packs, leaving out the faulty.
func (b *builder) settings() (all engine.Table) {
	for _, p := range b.packs {
		own := p.settings
		f := newFields(p.root, "", &b.problems)
		for _, problem := range engine.CheckSettings(own) {
			f.blame(problem.Path, problem.Message)
			own = own.With(problem.Path[1], nil)
		}
		b.warnOfTypos(p, own)
		b.warnOfRivalSettings(p)
		for name, value := range own.All() {
			all = all.Set(name, value)
		}
	}
	return all
}

// warnOfTypos covers the settings that the engine lets pass, because a released pack may have a name close to theirs.
func (b *builder) warnOfTypos(p *loadedPack, own engine.Table) {
	for key := range own.All() {
		name, _ := key.(engine.String)
		if name == "fair_play" && own.Field("fair_play") == engine.Bool(true) {
			b.problems.Warnf(p.root.Get("settings").Get("fair_play").Pos, "in a pack, fair_play is only for its scripts; the engine's is set by a world, or by --set")
		}
		if hint := suggest.Hint(string(name), maps.Keys(settingsHelp)); hint != "" && settingsHelp[string(name)] == "" {
			b.problems.Warnf(p.root.Get("settings").Get(string(name)).Pos, "the engine does not read the setting %q%s", name, hint)
		}
	}
}

func (b *builder) load(p *loadedPack) {
	var uses []string
	for _, other := range b.packs {
		if p.uses[other] {
			uses = append(uses, other.Name)
		}
	}
	lua := b.set.lua.Open(scripting.Pack{Name: p.Name, Files: p.Files, Uses: uses, Data: b.dataFor(p), Unreadable: p.moduleErrors()})
	b.set.packLua[p.Source] = lua
	defer lua.Close()
	parsed := b.parseDefinitions(p)
	for _, r := range b.registries() {
		for _, file := range p.filesIn(r.folder()) {
			if IsLua(file) {
				b.runLua(p, lua, file)
			} else {
				b.readTOML(p, r, file, parsed[file])
			}
		}
	}
	for _, file := range p.filesIn("scripts") {
		if file != p.skipped {
			b.runLua(p, lua, file)
		}
	}
}

// runFinally runs what the packs gave to sandbox.finally.
func (b *builder) runFinally() {
	for _, p := range b.packs {
		p.seesAll = true
		for defs, err := range b.set.packLua[p.Source].RunFinally() {
			b.enterLua(p, manifestFile, defs)
			b.reportLua(p, manifestFile, err)
		}
	}
}

func (b *builder) readTOML(p *loadedPack, r *registry, file string, parsed *parsedFile) {
	b.problems = append(b.problems, parsed.problems...)
	if parsed.root.Broken {
		b.set.gaps.brokenTexts = append(b.set.gaps.brokenTexts, p.Files[file])
	}
	r.expect(len(parsed.root.Fields))
	for _, field := range parsed.root.Fields {
		r.enter(p, field.Key, field.Pos, field.Value)
	}
}

func (b *builder) runLua(p *loadedPack, lua *scripting.PackLoader, file string) {
	defs, err := lua.Run(file)
	b.enterLua(p, file, defs)
	b.reportLua(p, file, err)
}

// enterLua takes what some Lua defined. The file stands for a place that is unknown.
func (b *builder) enterLua(p *loadedPack, file string, defs []scripting.Definition) {
	for _, def := range defs {
		pos := b.scriptPos(def.File, def.Line, p.Path(file))
		r := b.registry(def.Kind)
		switch {
		case r != nil:
			r.enter(p, def.ID, pos, definitionNode(def, pos))
		case def.Kind == "console", def.Kind == "key":
			b.readConsole(p, def.Kind, definitionNode(def, pos))
		case def.Kind == "hud":
			b.addPanel(&b.set.Console.HUDs, placedHook{def, p, pos})
		case def.Kind == "dialog":
			b.addPanel(&b.set.Console.Dialogs, placedHook{def, p, pos})
		default:
			p.hooks = append(p.hooks, placedHook{def, p, pos})
		}
	}
}

// reportLua reports each failure once, though several files may require the module that has it.
func (b *builder) reportLua(p *loadedPack, file string, err error) {
	if failure, ok := errors.AsType[*scripting.Error](err); ok {
		problem := diag.Problem{Pos: b.scriptPos(failure.File, failure.Line, p.Path(file)), Message: failure.Message}
		if !slices.Contains(b.problems, problem) {
			b.problems = append(b.problems, problem)
		}
		b.set.gaps.brokenTexts = append(b.set.gaps.brokenTexts, p.Files[file], p.Files[strings.TrimPrefix(failure.File, p.Name+"/")])
	}
}

func (b *builder) scriptPos(file string, line int, fallback string) diag.Pos {
	if pos, ok := b.set.ScriptPos(file, line); ok {
		return pos
	}
	return diag.Pos{File: fallback}
}

// finish has the engine check the content, and reports its problems where they were written.
func (b *builder) finish(content engine.Content) {
	hooks := b.addHooks(&content)
	rules, err := engine.NewGameRules(content)
	found, _ := errors.AsType[engine.Problems](err)
	for _, problem := range found {
		if hook, ok := hooks[pathKey(problem.Path)]; ok {
			if problem.Code != engine.UnknownRequest || !b.set.gaps.mayHide(hook.ID) {
				b.problems.Errorf(hook.pos, "%s", problem.Message)
			}
		} else if r := b.registry(strings.TrimSuffix(problem.Path[0], "s")); r != nil {
			b.blame(r.byID[problem.Path[1]], problem)
		}
	}
	if b.problems.HasErrors() || b.set.gaps.unbounded {
		b.set.outline = outline(content)
		return
	}
	b.set.Rules = rules
	b.set.content = content
	if err != nil {
		b.problems.Errorf(diag.Pos{File: b.packs[0].Dir}, "%v", err)
	}
}

func (b *builder) blame(def *definition, problem engine.Problem) {
	path := problem.Path[2:]
	if noun, dangling := strings.CutPrefix(string(problem.Code), "unknown_"); dangling && b.registry(noun) != nil {
		id := referenceAt(def.node, path)
		if gone, ok := b.registry(noun).removed[id]; ok {
			problem.Message = fmt.Sprintf("the %s %q was removed at %v", noun, id, gone.pos)
		} else if b.set.gaps.mayHide(id) {
			return
		}
	}
	def.reader.blame(path, problem.Message)
}
