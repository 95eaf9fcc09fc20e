package view

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// A digest is the part of an update that is worked out once for all its listeners.
type digest struct {
	host.Changes
	head   []byte // the start of the message
	public []byte // the same, and then what every player is told, up to the first event
	events []heard
}

// heard is events in a row that have the same audience. Each has a comma after it.
type heard struct {
	json      []byte
	audience  access.Audience
	overheard []byte // for the rest; often nil
}

// A Message is a JSON object in parts. Most are shared with other listeners, so none may be changed.
type Message struct {
	Parts    [][]byte
	Own      int           // bytes that are not shared
	Scripted time.Duration // in the packs' view hooks and guards
}

// A Listener words updates for one caller.
type Listener struct {
	Caller access.Caller
	// Failed, if given, is told of each view that fails.
	Failed func(history.State, error)

	view, chests fingerprint // as they were last sent
	contents     fingerprint // of the chests in reach, closed ones too, when the guards were last asked
	askedAt      int64       // the tick of that
}

// Word returns an update as a message, which keeps no state alive.
func (l *Listener) Word(u host.Update) (m Message, err error) {
	shared, err := u.Shared(func(changes host.Changes, events []host.Event) (any, int64) {
		d := newDigest(u, changes, events)
		return d, d.bytes()
	})
	if err != nil {
		return Message{}, err
	}
	d := shared.(*digest)
	m.Parts = append(make([][]byte, 0, 4), d.public)
	if l.Caller.Operator {
		m.Parts[0] = d.appendChanges(slices.Clone(d.head), u.After.World, access.Caller{Operator: true})
		m.Own = cap(m.Parts[0])
	}
	for _, e := range d.events {
		if e.audience.Includes(l.Caller) {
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
		end, m.Scripted, err = l.appendOwn(end, u.After, d)
	}
	if err != nil {
		return Message{}, err
	}
	m.Parts = append(m.Parts, append(end, '}'))
	m.Own += len(end) + sliceBytes*cap(m.Parts)
	return m, nil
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
	d.public = d.appendChanges(b, w, access.Caller{})
	d.head = d.public[:len(b)]
	for _, e := range events {
		d.addEvent(e)
	}
	return d
}

// appendChanges appends the lists of what has changed, and opens that of the events. The caller is the
// operator, or the zero one, who sees what anybody may.
func (d *digest) appendChanges(b []byte, w engine.WorldState, caller access.Caller) []byte {
	return append(d.appendEntities(d.appendCells(b, w, caller), w, caller), `,"events":[`...)
}

func (d *digest) addEvent(e host.Event) {
	audience := access.AudienceOf(e.Event)
	if n := len(d.events); n == 0 || d.events[n-1].audience != audience {
		d.events = append(d.events, heard{audience: audience})
	}
	h := &d.events[len(d.events)-1]
	h.json = append(appendEvent(h.json, e), ',')
	if overheard, ok := access.Overheard(e.Event); ok {
		h.overheard = append(appendEvent(h.overheard, host.Event{Seq: e.Seq, Event: overheard}), ',')
	}
}

const sliceBytes = 24

func (d *digest) bytes() int64 {
	bytes := cap(d.public) + sliceBytes*(len(d.Blocks)+len(d.Ground)+len(d.Attached)+len(d.Entities))
	for _, h := range d.events {
		bytes += 4*sliceBytes + cap(h.json) + cap(h.overheard)
	}
	return int64(bytes)
}

// appendEvent appends an event as a result shows it, with its seq.
func appendEvent(b []byte, e host.Event) []byte {
	e.Data = e.Data.With("seq", engine.Number(e.Seq))
	return e.AppendJSON(b)
}

func (d *digest) appendCells(b []byte, w engine.WorldState, caller access.Caller) []byte {
	b = appendList(b, "blocks", '[', d.Blocks, func(b []byte, cell engine.Cell) []byte {
		b = fmt.Appendf(b, `{"at":[%d,%d],"item":`, cell.X, cell.Y)
		if block, filled := w.Block(cell); filled {
			return append(rawjson.AppendString(b, block.ID()), '}')
		}
		return append(b, "null}"...)
	})
	if caller.Operator {
		b = appendList(b, "attached", '[', d.Attached, func(b []byte, cell engine.Cell) []byte {
			return engine.AppendJSON(b, caller.Reader().Attached(describeCell(cell), w, cell))
		})
	}
	sight := caller.Sight(w)
	return appendList(b, "ground", '[', d.Ground, func(b []byte, cell engine.Cell) []byte {
		return engine.AppendJSON(b, sight.Pile(engine.Pile{Cell: cell, Stacks: w.Ground(cell)}))
	})
}

// appendEntities leaves out one whose only change the caller may not see, and is brief about one that has only moved.
func (d *digest) appendEntities(b []byte, w engine.WorldState, caller access.Caller) []byte {
	var changed, moved []engine.Entity
	var gone []string
	for _, change := range d.Entities {
		altered := change.Altered || (change.Secret && caller.Operator)
		if !altered && !change.Moved {
			continue
		}
		e, present := w.Entity(change.ID)
		switch {
		case present && altered:
			changed = append(changed, e)
		case present:
			moved = append(moved, e)
		case change.Altered || change.Moved: // and not a player who had left already
			gone = append(gone, change.ID)
		}
	}
	sight := caller.Sight(w)
	b = appendList(b, "entities", '[', changed, func(b []byte, e engine.Entity) []byte { return engine.AppendJSON(b, sight.Entity(e)) })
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
