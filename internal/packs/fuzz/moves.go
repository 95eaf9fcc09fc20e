package fuzz

import (
	"github.com/sandboxctl/sandboxctl/engine"
)

// A move is something that a player or the operator might do, in one request or a few.
type move struct {
	weight int
	play   func(*game)
	about  topic
}

var moves = []move{
	{24, (*game).ask, anything},
	{10, (*game).wait, timePassing},
	{7, (*game).mishap, anything},
	{5, (*game).arrive, anything},
	{5, (*game).changeLast, anything},
	{4, (*game).persist, anything},
	{5, (*game).press, anything},
	{4, (*game).anyBuiltIn, anything},
	{4, (*game).meetMob, fighting},
	{3, (*game).fight, fighting},
	{2, (*game).bewitch, anything},
	{5, (*game).walk, walking},
	{16, (*game).tryItem, building},
	{16, (*game).touch, building},
	{5, (*game).equip, anything},
	{3, (*game).craft, building},
}

// playersBuiltIn are the built-in requests whose fields are made up as those of a pack's are.
var playersBuiltIn = []string{
	"consume", "craft", "drop", "hit", "inspect", "interact", "loot", "mine", "move", "pick_up", "place", "say", "store", "use",
}

func (g *game) move() {
	chosen := pickWeighted(g.dice, moves, func(m move) int {
		if g.theme.topics[m.about] {
			return 8 * m.weight
		}
		return m.weight
	})
	if chosen.about == building && len(g.themes.all.items) == 0 {
		return
	}
	before := g.at
	chosen.play(g)
	if steps := g.at.lastSteps(g.at.depth - before.depth); len(steps) > 0 && len(steps) <= maxPersisted {
		g.moved = steps
	}
}

// ask sends one of the packs' own requests.
func (g *game) ask() {
	def := fromTheme(g, func(t *theme) []engine.RequestDef { return t.requests })
	if def.Type == "" {
		return
	}
	actor := g.actor()
	if def.Role != "" && !g.at.world.HasRole(actor, def.Role) && g.chance(80) {
		g.send(request("grant").With("target", engine.String(actor)).With("role", engine.String(def.Role)))
	}
	fields := requestBy(actor, def.Type)
	if def.Operator && g.chance(50) {
		fields = request(def.Type)
	}
	g.send(g.fill(fields, g.fieldsOf(def), actor, 0))
}

func (g *game) anyBuiltIn() {
	def, _ := g.rules.DescribeRequest(pick(g.dice, playersBuiltIn))
	actor := g.actor()
	fields := requestBy(actor, def.Type)
	if def.Type == "inspect" {
		g.send(request(def.Type).With("view", engine.String(actor)))
		return
	}
	for _, field := range g.fieldsOf(def) {
		if field.Name != "actor" && (!field.Optional || g.chance(30)) {
			fields = fields.With(field.Name, g.value(field, actor, 0))
		}
	}
	g.send(fields)
}

// longestWait keeps ticks to about half of a search, or less if the theme does not mention time, and one wait to a tenth.
func (g *game) longestWait() int {
	if 2*g.ticks > g.sent || (!g.theme.topics[timePassing] && 10*g.ticks > g.sent) {
		return 5
	}
	return max(g.Requests/10, 100)
}

// wait lets time pass, now and then for about as long as a number in the theme's files.
func (g *game) wait() {
	g.player() // or the world would be paused
	ticks := 1 + g.IntN(3)
	switch roll := g.IntN(100); {
	case roll < 25:
		ticks = max(int(min(g.constant(), 1e6))+pick(g.dice, []int{-3, -1, 0, 1, 1, 3}), 1)
	case roll < 50:
		ticks += g.IntN(40)
	case roll < 53:
		ticks += g.IntN(1 << g.IntN(13))
	}
	g.repeat(request("tick"), min(ticks, g.longestWait()))
}

// mishap is what scripts are least ready for: somebody leaves or dies, or a block goes.
func (g *game) mishap() {
	player := g.player()
	switch roll := g.IntN(100); {
	case roll < 45:
		g.keepWorldRunning(player)
		g.send(requestBy(player, "leave"))
	case roll < 70:
		g.send(request("die").With("target", engine.String(player)))
	case roll < 80:
		g.send(request("die").With("target", engine.String(g.entityNear(player))))
	default:
		g.mine(player, g.thing(player))
	}
	if g.chance(50) {
		g.wait()
	}
}

// keepWorldRunning brings in somebody else, if only one player is there.
func (g *game) keepWorldRunning(leaver string) {
	for id := range g.at.world.PlayerIDs() {
		if id != leaver {
			return
		}
	}
	g.arrive()
}

func (g *game) arrive() {
	first := g.IntN(len(playerNames))
	for i := range playerNames {
		id := playerNames[(first+i)%len(playerNames)]
		if _, in := g.at.world.Player(id); !in {
			g.send(requestBy(id, "join"))
			return
		}
	}
}

func (g *game) changeLast() {
	if g.at.parent != nil {
		g.send(g.mutated(g.at.step.fields))
	}
}

// maxPersisted is the most steps that are done over and over.
const maxPersisted = 6

// persist does the last move again and again, or the last few steps, as counters and rare draws need.
func (g *game) persist() {
	steps := g.moved
	if g.chance(50) {
		steps = g.at.lastSteps(pick(g.dice, []int{1, 1, 1, 2, 2, 3}))
	}
	rounds := 1 + g.IntN(1<<(1+g.IntN(7)))
	if count := g.constant(); len(steps) <= 2 && count <= 500 && g.chance(20) {
		rounds = int(count) + 1
	}
	for range rounds {
		taken := false
		for _, s := range steps {
			s.repeat = min(s.repeat, 25)
			taken = g.play(s) || taken
		}
		if !taken {
			return
		}
	}
}

// press uses a control of a HUD or a dialog, which knows what a good request is.
func (g *game) press() {
	if len(g.offers) == 0 || g.chance(15) {
		g.glance()
	}
	offered := pick(g.dice, g.offers)
	value, _ := engine.ParseJSON([]byte(offered.Send)) // with no offer there is no request
	fields, isRequest := value.(engine.Table)
	if !isRequest {
		return
	}
	kind, _ := fields.Field("type").(engine.String)
	def, _ := g.rules.DescribeRequest(string(kind))
	if def.Operator {
		return
	}
	fields = fields.With("actor", engine.String(offered.player))
	if offered.Field != "" {
		fields = g.fill(fields, g.fieldsOf(def), offered.player, 0)
	}
	g.send(fields)
}

func (g *game) walk() {
	player := g.player()
	towards := g.around(g.cellOf(player))
	if g.chance(50) {
		towards = g.thing(player)
	}
	for range 1 + g.IntN(4) {
		cell := g.cellOf(player)
		switch {
		case towards.X != cell.X:
			cell.X += min(max(towards.X-cell.X, -1), 1)
		case towards.Y != cell.Y:
			cell.Y += min(max(towards.Y-cell.Y, -1), 1)
		}
		if !g.sendPaced(requestBy(player, "move").With("at", cellValue(cell))) || cell == towards {
			return
		}
	}
}

// paceTicks is enough for any deed, at the default pace of fair play.
const paceTicks = 10

// sendPaced waits and tries again, if the request came too soon.
func (g *game) sendPaced(fields engine.Table) bool {
	if g.send(fields) {
		return true
	}
	tooFast := len(g.results) > 0 && g.results[0].Code() == engine.TooFast
	return tooFast && g.repeat(request("tick"), paceTicks) && g.send(fields)
}

func (g *game) meetMob() {
	mob := g.mob()
	if mob == "" {
		return
	}
	player := g.player()
	if weapons := g.rules.Weapons(); len(weapons) > 0 && g.chance(35) {
		g.wield(player, weapons)
	}
	id := engine.String(mob + pick(g.dice, []string{"_a", "_b", "_c"}))
	if !g.send(request("spawn").With("mob", engine.String(mob)).With("id", id).With("at", cellValue(g.site(player)))) {
		return
	}
	switch roll := g.IntN(100); {
	case roll < 45:
		g.strike(player, string(id))
	case roll < 60:
		g.send(requestBy(player, "interact").With("target", id))
	default:
		g.wait()
	}
}

func (g *game) fight() {
	attacker := g.player()
	target := g.entityNear(attacker)
	if g.chance(25) {
		g.strike(target, attacker)
	} else {
		g.strike(attacker, target)
	}
}

// strike hits once, or until the target falls.
func (g *game) strike(attacker, target string) {
	blow := requestBy(attacker, "hit").With("target", engine.String(target))
	for blows := pick(g.dice, []int{1, 1, 25, 100}); blows > 0 && g.sendPaced(blow); blows-- {
		if len(g.results) > 1 && g.results[1].Request.Type() == "die" {
			return
		}
	}
}

// bewitch hands out an effect or a role.
func (g *game) bewitch() {
	player := g.player()
	kind := pick(g.dice, []string{"add_effect", "add_effect", "add_effect", "enchant", "grant", "revoke"})
	def, _ := g.rules.DescribeRequest(kind)
	fields := request(kind).With("target", engine.String(g.entityNear(player)))
	if kind == "add_effect" || kind == "enchant" {
		fields = fields.With("effect", engine.String(g.effect())).With("value", engine.Number(1+g.IntN(3)))
	}
	g.send(g.fill(fields, g.fieldsOf(def), player, 0))
}
