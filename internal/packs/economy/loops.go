package economy

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
)

// A conversion turns goods into others: a recipe, placing and mining a block, or using an item for its tag.
type conversion struct {
	Definition     // zero for the use of a tag
	net        row // by the number of the good
	position   int // in load order
}

func (c *conversion) usesTag() bool { return c.Definition == Definition{} }

// A market is all the conversions of some rules.
type market struct {
	goods       []good
	numbers     map[good]int
	conversions []*conversion
}

// Loops returns combinations of recipes, and of placing and mining blocks, that use up nothing and yield something.
// A chance counts as its average, and it makes no difference whether players can get a loop started.
//
// Each loop is minimal, and is laid at its definition that comes last in the given order. The search goes on
// without that one, so no loop is left once all those are gone.
func Loops(rules *engine.GameRules, order func(a, b Definition) int) (findings []Finding) {
	m := newMarket(rules, order)
	s := &search{work: maxWork}
	for groups := s.circles(m.conversions); len(groups) > 0; {
		group := groups[len(groups)-1]
		groups = groups[:len(groups)-1]
		loop := s.minimalLoop(group)
		if loop != nil {
			last := lastOf(slices.Collect(maps.Keys(loop)))
			findings = append(findings, Finding{last.Definition, m.describe(loop)})
			groups = append(groups, s.circles(without(group, last))...)
		} else if s.work < 0 {
			const tooMany = "the search for loops stopped at its limit of work, among the recipes that lead to and from %q"
			last := lastOf(group)
			return append(findings, Finding{last.Definition, fmt.Sprintf(tooMany, last.ID)})
		}
	}
	return findings
}

func byPosition(a, b *conversion) int { return a.position - b.position }

func lastOf(conversions []*conversion) *conversion { return slices.MaxFunc(conversions, byPosition) }

func without(conversions []*conversion, unwanted *conversion) []*conversion {
	return slices.DeleteFunc(slices.Clone(conversions), func(c *conversion) bool { return c == unwanted })
}

func newMarket(rules *engine.GameRules, order func(a, b Definition) int) *market {
	m := &market{numbers: map[good]int{}}
	power := 0
	for _, item := range rules.Items(nil) {
		power = max(power, item.MiningPower())
		for _, tag := range item.Tags() {
			use := m.add(Definition{})
			m.change(use, good{id: item.ID()}, big.NewRat(-1, 1))
			m.change(use, good{tag, true}, big.NewRat(1, 1))
		}
	}
	tagUses := len(m.conversions)
	for _, block := range rules.Placeables() {
		if block.Hardness() <= power {
			m.addMining(block)
		}
	}
	for _, recipe := range rules.Recipes() {
		craft := m.add(Definition{aRecipe, recipe.ID()})
		for _, input := range inputsOf(recipe) {
			m.change(craft, input.good, big.NewRat(-int64(input.count), 1))
		}
		m.change(craft, good{id: recipe.Output().Item().ID()}, big.NewRat(int64(recipe.Output().Count()), 1))
	}
	slices.SortStableFunc(m.conversions[tagUses:], func(a, b *conversion) int { return order(a.Definition, b.Definition) })
	for i, c := range m.conversions {
		c.position = i
	}
	return m
}

func (m *market) addMining(block engine.Item) {
	mine := m.add(Definition{anItem, block.ID()})
	m.change(mine, good{id: block.ID()}, big.NewRat(-1, 1))
	for _, drop := range yieldOf(block) {
		// The chance is taken as it was written, so that ten times 0.1 is 1.
		average, _ := new(big.Rat).SetString(strconv.FormatFloat(drop.Chance.Or(1), 'g', -1, 64))
		m.change(mine, good{id: drop.Item}, average.Mul(average, big.NewRat(int64(drop.Count.Or(1)), 1)))
	}
}

func (m *market) add(def Definition) *conversion {
	c := &conversion{Definition: def, net: row{}}
	m.conversions = append(m.conversions, c)
	return c
}

func (m *market) change(c *conversion, g good, by *big.Rat) {
	number, known := m.numbers[g]
	if !known {
		number = len(m.goods)
		m.numbers[g] = number
		m.goods = append(m.goods, g)
	}
	c.net.add(number, by)
}

// describe words a loop in the least whole numbers.
func (m *market) describe(l loop) string {
	scale := big.NewRat(1, 1)
	for _, times := range l {
		scale.Mul(scale, new(big.Rat).SetInt(new(big.Rat).Mul(times, scale).Denom()))
	}
	var steps, gains []string
	gain := row{}
	for _, c := range slices.SortedFunc(maps.Keys(l), byPosition) {
		times := new(big.Rat).Mul(l[c], scale)
		gain.addRow(c.net, times)
		switch c.Noun {
		case aRecipe:
			steps = append(steps, fmt.Sprintf("craft %q %s", c.ID, timesText(times)))
		case anItem:
			steps = append(steps, fmt.Sprintf("place and mine %q %s", c.ID, timesText(times)))
		}
	}
	for _, number := range slices.Sorted(maps.Keys(gain)) {
		gains = append(gains, fmt.Sprintf("%s %q", numberText(gain[number]), m.goods[number]))
	}
	return fmt.Sprintf("a loop makes something from nothing: %s, and gain %s", strings.Join(steps, ", "), strings.Join(gains, " and "))
}

func timesText(times *big.Rat) string {
	if text := numberText(times); text != "1" {
		return text + " times"
	}
	return "once"
}

func numberText(n *big.Rat) string {
	const digits = 12
	return new(big.Float).SetRat(n).Text('g', digits)
}
