package render

import (
	"fmt"
	"image"
	"io"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// MapJSON writes an area of the map as one JSON object, streaming: the world's size, and the blocks,
// chests, piles on the ground, players and mobs in the area, as inspect shows them. Write errors are
// left for out to remember, as a bufio.Writer does.
func MapJSON(out io.Writer, w engine.WorldState, area image.Rectangle) {
	fmt.Fprintf(out, `{"width":%d,"height":%d,"tick":%d,"spawn":%s`, w.Width(), w.Height(), w.Ticks(),
		engine.NewList(engine.Number(w.Spawn().X), engine.Number(w.Spawn().Y)))
	list := jsonList{out: out}
	all := engine.Reader{All: true}

	list.open("blocks")
	for cell, block := range w.Blocks() {
		if image.Point(cell).In(area) {
			list.add(`{"at":[%d,%d],"item":%s%s}`, cell.X, cell.Y, rawjson.AppendString(nil, block.ID()), members(all.Attached(engine.Table{}, w, cell)))
		}
	}
	list.open("chests")
	for chest := range w.Chests() {
		if image.Point(chest.Cell).In(area) {
			list.add("%s", all.Attached(all.Chest(chest), w, chest.Cell))
		}
	}
	list.open("ground")
	for pile := range w.Piles() {
		if image.Point(pile.Cell).In(area) {
			list.add("%s", all.Pile(pile))
		}
	}
	list.open("players")
	for _, player := range w.Players() {
		if pointOf(player.Entity).In(area) {
			list.add("%s", all.Entity(player.Entity))
		}
	}
	list.open("mobs")
	for e := range w.Entities() {
		if _, isMob := e.AsMob(); isMob && pointOf(e).In(area) {
			list.add("%s", all.Entity(e))
		}
	}
	fmt.Fprint(out, "]}\n")
}

// members returns the JSON of a table's fields, to follow those of another object.
func members(t engine.Table) string {
	if t.Size() == 0 {
		return ""
	}
	object := t.String()
	return "," + object[1:len(object)-1]
}

// A jsonList writes the lists of an object one after another. The caller closes the last.
type jsonList struct {
	out           io.Writer
	closer, comma string
}

func (l *jsonList) open(name string) {
	fmt.Fprintf(l.out, "%s,%q:[", l.closer, name)
	l.closer, l.comma = "]", ""
}

func (l *jsonList) add(format string, args ...any) {
	fmt.Fprintf(l.out, l.comma+format, args...)
	l.comma = ","
}
