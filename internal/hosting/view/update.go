package view

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// A digest is the part of an update that is worked out once for all its listeners.
type digest struct {
	host.Changes
	public []byte // the start of the message, up to the first event
	events []heard
}

// heard is events in a row that have the same audience. Each has a comma after it.
type heard struct {
	json      []byte
	everybody bool
	player    string
	overheard []byte // for the rest; often nil
}

// A Message is a JSON object in parts. Most are shared with other listeners, so none may be changed.
type Message struct {
	Parts    [][]byte
	Own      int           // bytes that are not shared
	Scripted time.Duration // in the packs' view hooks
}

// A Listener words updates for one caller.
type Listener struct {
	Caller access.Caller
	view   uint64 // the hash of the last that was sent
}

var viewSeed = maphash.MakeSeed()

// Word returns an update as a message, which keeps no state alive.
func (l *Listener) Word(u host.Update) (Message, error) {
	shared, err := u.Shared(func(changes host.Changes, events []host.Event) (any, int64) {
		d := newDigest(u, changes, events)
		return d, d.bytes()
	})
	if err != nil {
		return Message{}, err
	}
	d := shared.(*digest)
	m := Message{Parts: append(make([][]byte, 0, 4), d.public)}
	for _, e := range d.events {
		if l.Caller.Operator || e.everybody || (e.player != "" && e.player == l.Caller.Player) {
			m.Parts = append(m.Parts, e.json)
		} else if e.overheard != nil {
			m.Parts = append(m.Parts, e.overheard)
		}
	}
	if last := len(m.Parts) - 1; last > 0 {
		m.Parts[last] = m.Parts[last][:len(m.Parts[last])-1] // without its comma
	}
	end := []byte{']'}
	if l.Caller.Player != "" {
		end, m.Scripted = l.appendOwn(end, u.After.World, d)
	}
	m.Parts = append(m.Parts, append(end, '}'))
	m.Own = len(end) + sliceBytes*cap(m.Parts)
	return m, nil
}

func (l *Listener) appendOwn(b []byte, w engine.WorldState, d *digest) (_ []byte, scripted time.Duration) {
	_, changed := slices.BinarySearchFunc(d.Entities, l.Caller.Player, func(e host.EntityChange, id string) int { return strings.Compare(e.ID, id) })
	changed = changed || d.Stale
	if !changed && !d.Chests && !d.Data {
		return b, 0
	}
	player, in := w.Player(l.Caller.Player)
	if changed && in {
		b = engine.AppendJSON(append(b, `,"you":`...), player.Describe())
	} else if changed {
		b = append(b, `,"you":null`...)
	}
	if in && (changed || d.Chests) {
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
	started := time.Now()
	return l.appendView(b, w), time.Since(started)
}

// viewOf takes a lack of memory as one more way for a view to fail.
func viewOf(w engine.WorldState, player string) (_ engine.Table, err error) {
	defer memory.Catch(&err)
	return w.View(player)
}

func (l *Listener) appendView(b []byte, w engine.WorldState) []byte {
	views, err := viewOf(w, l.Caller.Player)
	if err != nil || views.Size() == 0 {
		return b
	}
	text := views.String()
	hash := maphash.String(viewSeed, text)
	if hash == l.view {
		return b
	}
	l.view = hash
	return append(append(b, `,"view":`...), text...)
}

func newDigest(u host.Update, changes host.Changes, events []host.Event) *digest {
	w := u.After.World
	d := &digest{Changes: changes}
	b := fmt.Appendf(nil, `{"type":"update","from":%d,"seq":%d,"tick":%d,"paused":%t`, u.From, u.After.Seq, w.Ticks(), w.Paused())
	if d.Reloaded {
		b = fmt.Appendf(b, `,"packs":%q`, u.After.Packs.Digest)
	}
	if d.Stale {
		b = append(b, `,"stale":true`...)
	}
	d.public = append(d.appendEntities(d.appendCells(b, w), w), `,"events":[`...)
	for _, e := range events {
		d.addEvent(e)
	}
	return d
}

func (d *digest) addEvent(e host.Event) {
	everybody, player := access.Audience(e.Event)
	if n := len(d.events); n == 0 || d.events[n-1].everybody != everybody || (!everybody && d.events[n-1].player != player) {
		d.events = append(d.events, heard{everybody: everybody, player: player})
	}
	h := &d.events[len(d.events)-1]
	h.json = append(appendEvent(h.json, e), ',')
	if overheard, ok := access.Overheard(e.Event); ok {
		h.overheard = append(appendEvent(h.overheard, host.Event{Seq: e.Seq, Event: overheard}), ',')
	}
}

const sliceBytes = 24

func (d *digest) bytes() int64 {
	bytes := cap(d.public) + sliceBytes*(len(d.Blocks)+len(d.Ground)+len(d.Entities))
	for _, h := range d.events {
		bytes += 3*sliceBytes + cap(h.json) + cap(h.overheard)
	}
	return int64(bytes)
}

// appendEvent appends an event as a result shows it, with its seq.
func appendEvent(b []byte, e host.Event) []byte {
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
func (d *digest) appendEntities(b []byte, w engine.WorldState) []byte {
	var changed, moved []engine.Entity
	var gone []string
	for _, change := range d.Entities {
		if !change.Altered && !change.Moved {
			continue
		}
		e, present := w.Entity(change.ID)
		switch {
		case !present:
			gone = append(gone, change.ID)
		case change.Altered:
			changed = append(changed, e)
		default:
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
