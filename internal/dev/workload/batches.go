package workload

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

const joinAda = `{"type":"join","actor":"ada"}`

var batches = map[string]func(b *batch, size int){
	"craft": craft, "crowd": crowd, "effect_tick": effectTick, "mine_place": minePlace, "mixed": mixed,
	"startup": func(b *batch, _ int) { b.addf(joinAda) }, "store_loot": storeLoot,
	"block_timer": scriptedTicks, "mob_idle": scriptedTicks, "mob_wander": scriptedTicks,
}

// A batch is JSON Lines in the making.
type batch struct {
	text    []byte
	repeats int // the requests that "repeat" adds to the lines
}

func (b *batch) addf(format string, args ...any) {
	b.text = append(fmt.Appendf(b.text, format, args...), '\n')
}

func (b *batch) addRounds(round batch, times int) {
	b.text = append(b.text, bytes.Repeat(round.text, times)...)
}

func (b *batch) addTicks(count int) {
	b.addf(`{"type":"tick","repeat":%d}`, count)
	b.repeats += count - 1
}

func (b *batch) transfer(kind, actor, container string) {
	b.addf(`{"type":%q,"actor":%q,"container":%q}`, kind, actor, container)
}

func (b *batch) spawn(id string, x, y int) {
	b.addf(`{"type":"spawn","mob":"dummy","id":%q,"at":[%d,%d]}`, id, x, y)
}

func (b *batch) placeAndMine(actor string, x, y int) {
	for _, kind := range []string{"place", "mine"} {
		b.addf(`{"type":%q,"actor":%q,"at":[%d,%d]}`, kind, actor, x, y)
	}
	b.transfer("loot", actor, "inventory")
}

func minePlace(b *batch, size int) {
	b.addf(`{"type":"join","actor":"ada","cursor":{"item":"stone","count":1}}`)
	var round batch
	round.placeAndMine("ada", 3, 1)
	b.addRounds(round, size)
}

func storeLoot(b *batch, size int) {
	b.addf(`{"type":"join","actor":"ada","cursor":{"item":"trunk","count":1},"inventory":[{"item":"wood","count":10}]}`)
	b.addf(`{"type":"place","actor":"ada","at":[2,1],"id":"box"}`)
	var round batch
	round.transfer("loot", "ada", "inventory")
	round.transfer("store", "ada", "box")
	round.transfer("loot", "ada", "box")
	round.transfer("store", "ada", "inventory")
	b.addRounds(round, size/4)
}

func craft(b *batch, size int) {
	const stack = 1_000_000
	stock := func(item string, count int) string {
		return strings.Repeat(fmt.Sprintf(`,{"item":%q,"count":%d}`, item, stack), count/stack+1)
	}
	b.addf(`{"type":"join","actor":"ada","inventory":[%s%s]}`, stock("ore", 2*size)[1:], stock("coal", 3*size))
	var round batch
	round.addf(`{"type":"craft","actor":"ada","recipe":"smelt"}`)
	round.transfer("store", "ada", "inventory")
	b.addRounds(round, size)
}

func effectTick(b *batch, size int) {
	b.addf(joinAda)
	const addEffect = `{"type":"add_effect","target":%q,"effect":%q,"value":%v,"duration":10000000}`
	for i := range 1000 {
		id := "m" + strconv.Itoa(i)
		b.spawn(id, i%50, i/50)
		b.addf(addEffect, id, "increase_damage", 1+i%5)
		b.addf(addEffect, id, "scale_defense", 1.5)
		b.addf(addEffect, id, "poison", 0.1)
	}
	b.addTicks(size)
	b.addf(`{"type":"inspect","target":"m999"}`)
}

func mixed(b *batch, size int) {
	const (
		players = 100
		join    = `{"type":"join","actor":%q,"at":[%d,%d],"cursor":{"item":"stone","count":1},"weapon":"sword","equipment":["might_ring"]}`
		move    = `{"type":"move","actor":%q,"at":[%v,%d]}`
	)
	var round batch
	for i := range players {
		actor := "player" + strconv.Itoa(i)
		dummy := "dummy" + strconv.Itoa(i)
		x := 6*(i%10) + 1
		y := 6*(i/10) + 1
		b.addf(join, actor, x, y)
		b.spawn(dummy, x, y+1)
		round.addf(move, actor, float64(x)+0.5, y)
		round.placeAndMine(actor, x+2, y)
		round.addf(`{"type":"hit","actor":%q,"target":%q}`, actor, dummy)
		round.addf(move, actor, x, y)
	}
	round.addf(`{"type":"tick"}`)
	b.addRounds(round, size/(6*players+1))
}

func crowd(b *batch, size int) {
	b.addf(joinAda)
	for i := range size {
		b.spawn("idle"+strconv.Itoa(i), 100+i*3%3990, 100+i*3/3990)
	}
	mixed(b, 200_000)
}
