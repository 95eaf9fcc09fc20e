// Package search finds the inputs of a served world that had some effect. What an input did is the difference
// between the states around it. A live world writes that down in trails, and where there is none a search replays.
package search

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/stats"
	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
)

// maxRequestBytes is the longest request that a match quotes.
const maxRequestBytes = 1 << 10

// BlockKind is the kind of a [Change] of a block. The others are those of [engine.Holder].
const BlockKind = "block"

// A Change is one thing that an input did. That of a chest has no item if its counts stayed the same.
type Change struct {
	Kind   string  `json:"kind"`
	Holder string  `json:"holder,omitzero"` // a player's or a chest's ID
	At     *[2]int `json:"at,omitzero"`
	Item   string  `json:"item,omitzero"`
	Count  int     `json:"count,omitzero"` // negative for a loss
	Was    string  `json:"was,omitzero"`   // the block before, if there was one
	Now    string  `json:"now,omitzero"`
}

// An Input is a request or a change of packs, with who sent it.
type Input struct {
	Seq  uint64 `json:"seq"`
	Tick int64  `json:"tick"`
	history.Sender
	Type    string         `json:"type"`
	Request jsontext.Value `json:"request,omitzero"`
	Code    engine.Code    `json:"code,omitzero"` // if it was rejected
	Changes []Change       `json:"changes"`
}

// A record is all that a search needs to know of an input.
type record struct {
	Input
	UnixMS  int64    `json:"unix_ms"`
	Types   []string `json:"types"`   // of the requests that succeeded, in lower case; Type itself is left out if it is so
	Players []string `json:"players"` // whom it concerned, besides By and the holders in Changes
}

// recordOf takes the changes between the step's states. It is false for a tick that did nothing that a search can find.
func recordOf(step *history.Step, found *engine.Changes) (r record, isWorthKeeping bool) {
	r.Input = Input{Seq: step.Seq, Tick: step.After.Ticks(), Sender: step.Sender, Type: stats.ReloadCause}
	r.UnixMS = step.UnixMS
	if len(step.Request) <= maxRequestBytes {
		r.Request = step.Request
	}
	for i := range step.Results {
		result := &step.Results[i]
		if i == 0 {
			r.Type = result.Request.Type()
			r.Code = result.Code()
		}
		if i == 0 || result.OK() {
			r.noteResult(step, result)
		}
	}
	r.Changes = changesOf(step, found)
	return r, string(step.Request) != history.ClockTick || len(r.Changes)+len(r.Types)+len(r.Players) > 0
}

func (r *record) noteResult(step *history.Step, result *engine.Result) {
	if name := strings.ToLower(result.Request.Type()); name != r.Type && !slices.Contains(r.Types, name) {
		r.Types = append(r.Types, name)
	}
	notePlayer := func(id string) {
		if id != "" && id != r.By && isPlayer(step, id) && !slices.Contains(r.Players, id) {
			r.Players = append(r.Players, id)
		}
	}
	if _, isTick := result.Request.(engine.Tick); !isTick {
		fields := engine.RequestTable(result.Request)
		for _, name := range [...]string{"actor", "target"} {
			id, _ := fields.Field(name).(engine.String)
			notePlayer(string(id))
		}
	}
	for i := range result.Events {
		event := &result.Events[i]
		notePlayer(event.Actor)
		notePlayer(event.Target)
		if event.Agent != nil {
			notePlayer(event.Agent.By)
		}
	}
}

func isPlayer(step *history.Step, id string) bool {
	return step.Before.ThingWithID(id) == "" && step.After.ThingWithID(id) == ""
}

func changesOf(step *history.Step, found *engine.Changes) (changes []Change) {
	told := map[string]bool{} // chests
	for _, cell := range found.Blocks {
		was, _ := step.Before.Block(cell)
		now, _ := step.After.Block(cell)
		chest, placed := step.After.ChestAt(cell)
		if !placed {
			chest, _ = step.Before.ChestAt(cell)
		}
		told[chest.ID] = true
		changes = append(changes, Change{Kind: BlockKind, Holder: chest.ID, At: pairOf(cell), Was: was.ID(), Now: now.ID()})
	}
	for _, t := range step.After.TransfersSince(step.Before) {
		change := Change{Kind: string(t.Holder), Holder: t.ID, Item: t.Item, Count: t.Count}
		if t.Holder != engine.HeldByPlayer {
			change.At = pairOf(t.Cell)
			told[t.ID] = true
		}
		changes = append(changes, change)
	}
	for _, id := range found.Chests {
		if !told[id] {
			changes = appendRearranged(changes, step, id)
		}
	}
	return changes
}

// appendRearranged tells of a chest that differs in some other way, as when a sword is swapped for a worse one.
func appendRearranged(changes []Change, step *history.Step, id string) []Change {
	was, _ := step.Before.Chest(id)
	now, placed := step.After.Chest(id)
	describe := func(chest engine.PlacedChest) []byte {
		return engine.AppendJSON(nil, engine.Reader{All: true}.Chest(chest))
	}
	if !placed {
		now.Cell = was.Cell
	} else if was.ID == id && bytes.Equal(describe(was), describe(now)) {
		return changes
	}
	return append(changes, Change{Kind: string(engine.HeldInChest), Holder: id, At: pairOf(now.Cell)})
}

func pairOf(cell engine.Cell) *[2]int { return &[2]int{cell.X, cell.Y} }

// appendLine appends the record as a line of JSON. A live world does this for each input, so it uses no reflection.
func (r *record) appendLine(b []byte) []byte {
	b = appendNumber(append(b, '{'), `"seq":`, int64(r.Seq))
	b = appendNumber(b, `"tick":`, r.Tick)
	b = appendNumber(b, `"unix_ms":`, r.UnixMS)
	b = rawjson.AppendText(b, `"by":`, r.By)
	b = rawjson.AppendText(b, `"type":`, r.Type)
	b = rawjson.AppendText(b, `"code":`, string(r.Code))
	b = appendTexts(b, `"types":[`, r.Types)
	b = appendTexts(b, `"players":[`, r.Players)
	if r.Operator {
		b = append(b, `"operator":true,`...)
	}
	if r.Request != nil {
		b = append(append(append(b, `"request":`...), r.Request...), ',')
	}
	if len(r.Changes) > 0 {
		b = append(b, `"changes":[`...)
		for i := range r.Changes {
			b = append(r.Changes[i].appendJSON(b), ',')
		}
		b = rawjson.Close(b, ']')
	}
	return append(rawjson.Close(b, '}'), '\n')
}

func (c *Change) appendJSON(b []byte) []byte {
	b = rawjson.AppendText(append(b, '{'), `"kind":`, c.Kind)
	b = rawjson.AppendText(b, `"holder":`, c.Holder)
	if c.At != nil {
		b = append(appendCell(b, *c.At), ',')
	}
	b = rawjson.AppendText(b, `"item":`, c.Item)
	b = appendNumber(b, `"count":`, int64(c.Count))
	b = rawjson.AppendText(b, `"was":`, c.Was)
	b = rawjson.AppendText(b, `"now":`, c.Now)
	return rawjson.Close(b, '}')
}

func appendCell(b []byte, at [2]int) []byte {
	b = strconv.AppendInt(append(b, `"at":[`...), int64(at[0]), 10)
	return append(strconv.AppendInt(append(b, ','), int64(at[1]), 10), ']')
}

// These two append a member and its comma, unless it is zero.

func appendNumber(b []byte, key string, n int64) []byte {
	if n == 0 {
		return b
	}
	return append(strconv.AppendInt(append(b, key...), n, 10), ',')
}

func appendTexts(b []byte, opening string, texts []string) []byte {
	if len(texts) == 0 {
		return b
	}
	b = append(b, opening...)
	for _, text := range texts {
		b = append(rawjson.AppendString(b, text), ',')
	}
	return append(rawjson.Close(b, ']'), ',')
}
