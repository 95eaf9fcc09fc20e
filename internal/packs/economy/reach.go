package economy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A fact is something that players can bring about.
type fact struct {
	state state
	good  good
}

type state uint8

const (
	held   state = iota // a player has the good
	placed              // it stands in the world as a block
	mined               // a player has a tool for the block
)

// A step brings facts about once all that it needs is so.
type step struct {
	missing int
	gives   []fact
}

// A reach is all that follows from a starting world. Counts play no part: one of a thing is as good as many.
type reach struct {
	rules   *engine.GameRules
	facts   map[fact]bool
	fresh   []fact // whose steps have yet to hear of them
	waiting map[fact][]*step
	power   int
	tooHard []engine.Item // the blocks that power is not enough for, the softest first
}

// OutOfReach returns the items that no player can obtain in a world, and the recipes that none can make.
func OutOfReach(world engine.WorldState, scripts Scripts) (findings []Finding) {
	r := &reach{rules: world.Rules(), facts: map[fact]bool{}, waiting: map[fact][]*step{}}
	r.addRules()
	r.addWorld(world)
	r.addScripts(scripts)
	r.follow()
	sources := r.sources()
	for _, item := range r.rules.Items(nil) {
		_, dropsOthers := item.Drops()
		isScenery := dropsOthers && r.has(placed, item.ID()) // such as an ore, which is not meant to be held
		if !r.has(held, item.ID()) && !isScenery {
			message := fmt.Sprintf("no player can obtain the item %q: %s", item.ID(), reasons(sources[item.ID()]))
			findings = append(findings, Finding{Definition{anItem, item.ID()}, message})
		}
	}
	for _, recipe := range r.rules.Recipes() {
		if lacking := r.lacking(recipe); lacking != "" {
			message := fmt.Sprintf("the recipe %q can never be made: no player can obtain %s", recipe.ID(), lacking)
			findings = append(findings, Finding{Definition{aRecipe, recipe.ID()}, message})
		}
	}
	return findings
}

func about(s state, item string) fact { return fact{s, good{id: item}} }

func (r *reach) has(s state, item string) bool { return r.facts[about(s, item)] }

func (r *reach) learn(facts ...fact) {
	for _, f := range facts {
		if !r.facts[f] {
			r.facts[f] = true
			r.fresh = append(r.fresh, f)
		}
	}
}

func (r *reach) addStep(gives []fact, needs ...fact) {
	s := &step{len(needs), gives}
	for _, need := range needs {
		r.waiting[need] = append(r.waiting[need], s)
	}
}

func (r *reach) addRules() {
	for _, item := range r.rules.Items(nil) {
		for _, tag := range item.Tags() {
			r.addStep([]fact{{held, good{tag, true}}}, about(held, item.ID()))
			r.addStep([]fact{{placed, good{tag, true}}}, about(placed, item.ID()))
		}
		if item.Kind().IsPlaceable() {
			r.addStep([]fact{about(placed, item.ID())}, about(held, item.ID()))
			r.addStep(possible(yieldOf(item)), about(placed, item.ID()), about(mined, item.ID()))
			r.tooHard = append(r.tooHard, item)
		}
	}
	slices.SortFunc(r.tooHard, func(a, b engine.Item) int { return a.Hardness() - b.Hardness() })
	r.raisePower(0)
	for _, recipe := range r.rules.Recipes() {
		r.addStep([]fact{about(held, recipe.Output().Item().ID())}, needsOf(recipe)...)
	}
}

// yieldOf returns what mining a block gives.
func yieldOf(block engine.Item) []engine.DropSpec {
	if drops, replace := block.Drops(); replace {
		return drops
	}
	return []engine.DropSpec{{Item: block.ID()}}
}

func possible(drops []engine.DropSpec) (facts []fact) {
	for _, drop := range drops {
		if drop.Chance.Or(1) > 0 {
			facts = append(facts, about(held, drop.Item))
		}
	}
	return facts
}

func inputsOf(recipe engine.Recipe) (inputs []amount) {
	for _, input := range recipe.Inputs() {
		inputs = append(inputs, amount{good{id: input.Item.ID()}, input.Count})
	}
	tags := recipe.TagInputs()
	for _, tag := range slices.Sorted(maps.Keys(tags)) {
		inputs = append(inputs, amount{good{tag, true}, tags[tag]})
	}
	return inputs
}

func needsOf(recipe engine.Recipe) (needs []fact) {
	for _, input := range inputsOf(recipe) {
		needs = append(needs, fact{held, input.good})
	}
	if station, needed := recipe.Station(); needed {
		needs = append(needs, about(placed, station.ID()))
	}
	if tag := recipe.StationTag(); tag != "" {
		needs = append(needs, fact{placed, good{tag, true}})
	}
	return needs
}

func (r *reach) addWorld(world engine.WorldState) {
	for _, block := range world.Blocks() {
		r.learn(about(placed, block.ID()))
	}
	for chest := range world.Chests() {
		r.addContents(chest.Contents)
	}
	for pile := range world.Piles() {
		for _, stack := range pile.Stacks {
			r.addStack(stack)
		}
	}
	for entity := range world.Entities() {
		if mob, isMob := entity.AsMob(); isMob {
			r.learn(possible(mob.Template().Drops())...)
		}
	}
	for _, player := range slices.Concat(world.Players(), world.AbsentPlayers()) {
		for item := range player.ItemCounts() {
			r.learn(about(held, item))
		}
	}
}

func (r *reach) addContents(chest engine.Chest) {
	for _, stack := range chest.Stacks() {
		r.addStack(stack)
	}
}

func (r *reach) addStack(stack engine.ItemStack) {
	r.learn(about(held, stack.Item().ID()))
	r.addContents(stack.Contents())
}

func (r *reach) addScripts(scripts Scripts) {
	hasGivenTag := func(tags []string) bool {
		return slices.ContainsFunc(tags, func(tag string) bool { return scripts.MayGive(engine.TagPrefix + tag) })
	}
	for _, item := range r.rules.Items(nil) {
		if scripts.MayGive(item.ID()) || hasGivenTag(item.Tags()) {
			r.learn(about(held, item.ID()))
		}
	}
	for _, mob := range r.rules.MobTemplates() {
		if scripts.MayGive(mob.ID()) || hasGivenTag(mob.Tags()) {
			r.learn(possible(mob.Drops())...)
		}
	}
	if scripts.BreakBlocks {
		r.raisePower(engine.MaxStat)
	}
}

func (r *reach) raisePower(power int) {
	r.power = max(r.power, power)
	for len(r.tooHard) > 0 && r.tooHard[0].Hardness() <= r.power {
		r.learn(about(mined, r.tooHard[0].ID()))
		r.tooHard = r.tooHard[1:]
	}
}

func (r *reach) follow() {
	for len(r.fresh) > 0 {
		f := r.fresh[0]
		r.fresh = r.fresh[1:]
		if f.state == held && !f.good.isTag {
			tool, _ := r.rules.Item(f.good.id)
			r.raisePower(tool.MiningPower())
		}
		for _, s := range r.waiting[f] {
			s.missing--
			if s.missing == 0 {
				r.learn(s.gives...)
			}
		}
	}
}

// lacking words what a recipe needs and nobody can have.
func (r *reach) lacking(recipe engine.Recipe) string {
	var parts []string
	for _, need := range needsOf(recipe) {
		switch {
		case r.facts[need]:
		case need.state == placed:
			parts = append(parts, fmt.Sprintf("its station %q", need.good))
		default:
			parts = append(parts, fmt.Sprintf("%q", need.good))
		}
	}
	return strings.Join(parts, " or ")
}
