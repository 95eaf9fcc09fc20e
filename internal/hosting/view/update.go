package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// maxChanges is the most cells and entities that an update lists. Past that it says to fetch the view again.
const maxChanges = 20_000

// A digest is the part of an update that is worked out once for all its listeners.
type digest struct {
	engine.Changes
	public []byte // members of the message, with no comma at the end
	events []heard
	stale  bool
}

type heard struct {
	json      []byte
	everybody bool
	player    string
	overheard []byte // for the rest; often nil
}

// A Listener words updates for one caller.
type Listener struct {
	Caller access.Caller
	view   string // as last sent
}

// Append appends an update as a JSON object.
func (l *Listener) Append(b []byte, u *host.Update) []byte {
	d := u.Shared(func() any { return newDigest(u) }).(*digest)
	b = append(append(b, d.public...), `,"events":[`...)
	for _, e := range d.events {
		if l.Caller.Operator || e.everybody || (e.player != "" && e.player == l.Caller.Player) {
			b = append(append(b, e.json...), ',')
		} else if e.overheard != nil {
			b = append(append(b, e.overheard...), ',')
		}
	}
	b = closeList(b, ']')
	if l.Caller.Player != "" {
		b = l.appendOwn(b, u, d)
	}
	return append(b, '}')
}

func (l *Listener) appendOwn(b []byte, u *host.Update, d *digest) []byte {
	_, changed := slices.BinarySearch(d.Entities, l.Caller.Player)
	if !changed && !d.stale && len(d.Chests)+len(d.Packs) == 0 {
		return b
	}
	w := u.After.World
	player, in := w.Player(l.Caller.Player)
	if changed && in {
		b = engine.AppendJSON(append(b, `,"you":`...), player.Describe())
	} else if changed {
		b = append(b, `,"you":null`...)
	}
	if in && (changed || len(d.Chests) > 0) {
		b = append(b, `,"chests":[`...)
		at := player.Position().Cell()
		side := int(math.Ceil(min(player.Stats().Reach, engine.MaxMapSide))) + 1
		for chest := range w.ChestsIn(engine.Area{X: at.X - side, Y: at.Y - side, Width: 2*side + 1, Height: 2*side + 1}) {
			if player.Reaches(chest.Cell.Position()) {
				b = append(engine.AppendJSON(b, chest.Describe()), ',')
			}
		}
		b = closeList(b, ']')
	}
	if views, err := w.View(l.Caller.Player); err == nil && views.Size() > 0 {
		if text := views.String(); text != l.view {
			l.view = text
			b = append(append(b, `,"view":`...), text...)
		}
	}
	return b
}

func newDigest(u *host.Update) *digest {
	before, after := u.Before.World, u.After.World
	d := &digest{Changes: after.ChangesSince(before)}
	b := fmt.Appendf(nil, `{"type":"update","from":%d,"seq":%d,"tick":%d,"paused":%t`, u.Before.Seq, u.After.Seq, after.Ticks(), after.Paused())
	d.stale = u.Before.Packs.Digest != u.After.Packs.Digest
	if d.stale {
		b = fmt.Appendf(b, `,"packs":%q`, u.After.Packs.Digest)
	}
	d.stale = d.stale || len(d.Blocks)+len(d.Entities)+len(d.Ground) > maxChanges
	if d.stale {
		b = append(b, `,"stale":true`...)
	} else {
		b = d.appendEntities(d.appendCells(b, after), before, after)
	}
	d.public = b
	for _, e := range u.Events {
		h := heard{json: AppendEvent(nil, e)}
		h.everybody, h.player = access.Audience(e.Event)
		if overheard, ok := access.Overheard(e.Event); ok {
			h.overheard = AppendEvent(nil, host.Event{Seq: e.Seq, Event: overheard})
		}
		d.events = append(d.events, h)
	}
	return d
}

// AppendEvent appends an event as a result shows it, with its seq.
func AppendEvent(b []byte, e host.Event) []byte {
	e.Data = e.Data.With("seq", engine.Number(e.Seq))
	return e.AppendJSON(b)
}

func (d *digest) appendCells(b []byte, w engine.WorldState) []byte {
	b = appendList(b, "blocks", '[', d.Blocks, func(b []byte, cell engine.Cell) []byte {
		b = fmt.Appendf(b, `{"at":[%d,%d],"item":`, cell.X, cell.Y)
		if block, filled := w.Block(cell); filled {
			return append(rawjson.AppendString(b, block.ID()), '}')
		}
		return append(b, "null}"...)
	})
	return appendList(b, "ground", '[', d.Ground, func(b []byte, cell engine.Cell) []byte {
		return engine.AppendJSON(b, access.Public(engine.Pile{Cell: cell, Stacks: w.Ground(cell)}.Describe()))
	})
}

// appendEntities leaves out one whose only change is secret, and is brief about one that has only moved.
func (d *digest) appendEntities(b []byte, before, after engine.WorldState) []byte {
	var changed, moved []engine.Entity
	var gone []string
	for _, id := range d.Entities {
		old, was := before.Entity(id)
		switch e, is := after.Entity(id); {
		case !is && was:
			gone = append(gone, id)
		case !is:
		case !was || old.Name() != e.Name() || old.HP() != e.HP() || old.Stats() != e.Stats() || !slices.Equal(old.Effects(), e.Effects()):
			changed = append(changed, e)
		case old.Position() != e.Position():
			moved = append(moved, e)
		}
	}
	b = appendList(b, "entities", '[', changed, func(b []byte, e engine.Entity) []byte { return engine.AppendJSON(b, access.Public(e.Describe())) })
	b = appendList(b, "moved", '{', moved, func(b []byte, e engine.Entity) []byte {
		b = append(rawjson.AppendString(b, e.ID()), ":["...)
		return append(rawjson.AppendNumber(append(rawjson.AppendNumber(b, e.Position().X), ','), e.Position().Y), ']')
	})
	return appendList(b, "gone", '[', gone, rawjson.AppendString)
}

// appendList appends a member that is a list or an object, unless it is empty.
func appendList[T any](b []byte, name string, bracket byte, items []T, appendItem func([]byte, T) []byte) []byte {
	if len(items) == 0 {
		return b
	}
	b = append(strconv.AppendQuote(append(b, ','), name), ':', bracket)
	for _, item := range items {
		b = append(appendItem(b, item), ',')
	}
	return closeList(b, bracket+2) // ASCII has each closing bracket two after its opening one
}

func closeList(b []byte, bracket byte) []byte {
	if b[len(b)-1] == ',' {
		b = b[:len(b)-1]
	}
	return append(b, bracket)
}
