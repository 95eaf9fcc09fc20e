package loader

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/economy"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// ignoring matches a comment, in Lua or TOML, that silences warnings.
var ignoring = regexp.MustCompile(`(?:--|#)[ \t]*check:[ \t]*ignore(-file)?\b`)

// A Review finds likely mistakes in packs that may well load. It is slower than loading them.
type Review struct {
	set      *Set
	lua      scripting.Review
	silenced map[diag.Pos]bool // line 0 stands for the whole file
}

// Review reads the packs' Lua. The settings are those of the world that they start in.
func (s *Set) Review(settings engine.Table) *Review {
	r := &Review{set: s, silenced: map[diag.Pos]bool{}}
	loaded := map[string]bool{}
	for _, source := range s.Sources {
		loaded[source.Name] = true
	}
	var incomplete []string
	for _, source := range s.Sources {
		if slices.ContainsFunc(source.optional, func(r requirement) bool { return !loaded[r.name] }) {
			incomplete = append(incomplete, source.Name)
		}
		for file, text := range source.Files {
			r.noteSilenced(source.Path(file), text)
		}
	}
	r.lua = s.lua.Review(s.Rules, settings, incomplete)
	return r
}

func (r *Review) noteSilenced(file, text string) {
	pos := diag.Pos{File: file}
	for line := range strings.Lines(text) {
		pos.Line++
		match := ignoring.FindStringSubmatch(line)
		trimmed := strings.TrimSpace(line)
		switch {
		case match == nil:
		case match[1] != "":
			r.silenced[diag.Pos{File: file}] = true
		case strings.HasPrefix(trimmed, "--"), strings.HasPrefix(trimmed, "#"):
			r.silenced[diag.Pos{File: file, Line: pos.Line + 1}] = true
		default:
			r.silenced[pos] = true
		}
	}
}

func (r *Review) isSilenced(pos diag.Pos) bool {
	return r.silenced[pos] || r.silenced[diag.Pos{File: pos.File}]
}

// Scripts returns the warnings about Lua, but for lines that have a known problem already.
func (r *Review) Scripts(known diag.Problems) (warnings diag.Problems) {
	taken := map[diag.Pos]bool{}
	for _, problem := range known {
		taken[problem.Pos] = true
	}
	for _, w := range r.lua.Warnings {
		pos, _ := r.set.ScriptPos(w.File, w.Line)
		if !taken[pos] && !r.isSilenced(pos) {
			warnings.Warnf(pos, "%s", w.Message)
		}
	}
	return warnings
}

// Economy returns the warnings about what players can obtain in a world that starts under the packs.
func (r *Review) Economy(world engine.WorldState) (warnings diag.Problems) {
	ranks := map[string]int{}
	for rank, source := range r.set.Sources {
		for file := range source.Files {
			ranks[source.Path(file)] = rank
		}
	}
	inLoadOrder := func(a, b economy.Definition) int {
		first := r.lastPlaceOf(a)
		second := r.lastPlaceOf(b)
		return cmp.Or(cmp.Compare(ranks[first.File], ranks[second.File]), cmp.Compare(first.File, second.File), cmp.Compare(first.Line, second.Line))
	}
	scripts := economy.Scripts{MayGive: r.lua.MayGive, BreakBlocks: r.lua.BreaksBlocks}
	warn := func(pos diag.Pos, finding economy.Finding) {
		if !slices.ContainsFunc(r.placesOf(finding.Definition), r.isSilenced) {
			warnings.Warnf(pos, "%s", finding.Message)
		}
	}
	for _, finding := range economy.OutOfReach(world, scripts) {
		warn(r.placesOf(finding.Definition)[0], finding)
	}
	for _, finding := range economy.Loops(world.Rules(), inLoadOrder) {
		warn(r.lastPlaceOf(finding.Definition), finding) // the latest change is the likeliest cause
	}
	return warnings
}

// placesOf returns where something is defined, and then where it is overridden.
func (r *Review) placesOf(def economy.Definition) []diag.Pos {
	return append([]diag.Pos{r.set.places[def.Noun][def.ID]}, r.set.overrides[[2]string{def.Noun, def.ID}]...)
}

func (r *Review) lastPlaceOf(def economy.Definition) diag.Pos {
	places := r.placesOf(def)
	return places[len(places)-1]
}
