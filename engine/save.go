package engine

import (
	"bytes"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// SaveFormat is the latest version of the JSON that [WorldState.MarshalJSON] writes. A save has the earliest
// that can hold its world, and [LoadWorld] reads them all. Format 2 adds all that save_format.go looks for.
const SaveFormat = 2

// The saved form names definitions by ID alone, and holds nothing that a load can work out: no indexes, no
// counters, and seldom stats. So it loads under other rules, and equal states give equal bytes.
// Its lists come in the order in which a load needs them.
type savedWorld struct {
	savedHeader
	Palette  []string                `json:"palette,omitzero"`
	Timed    savedTimed              `json:"timed,omitzero"`
	Rows     savedList[savedRow]     `json:"rows,omitzero"`
	Chests   savedList[savedChest]   `json:"chests,omitzero"`
	Attached savedList[savedOnBlock] `json:"attached,omitzero"`
	Entities savedList[savedEntity]  `json:"entities,omitzero"` // in order of arrival
	Absent   savedList[savedEntity]  `json:"absent,omitzero"`
	Ground   savedList[savedPile]    `json:"ground,omitzero"`
	Queue    savedList[savedQueued]  `json:"queue,omitzero"`
	Ledgers  [][]account             `json:"ledgers,omitzero"`
	Packs    savedList[savedPack]    `json:"packs,omitzero"`
}

type savedHeader struct {
	Format   int        `json:"format"`
	Width    int        `json:"width"`
	Height   int        `json:"height"`
	Spawn    [2]float64 `json:"spawn"`
	Settings savedTable `json:"settings,omitzero"`
	Tick     int64      `json:"tick"`
	Random   uint64     `json:"random,string"`
	Rules    string     `json:"rules,omitzero"` // their fingerprint, if costly stats are saved
}

// A savedRow's Runs are pairs of a length and a block, from x = 0. A block is 0 for none, or 1 + its index in the palette.
type savedRow struct {
	Y    int     `json:"y"`
	Runs []int32 `json:"runs"`
}

// savedTimed lists the kinds of block and of mob in the world that have the key timer. A load arms the timers of the others that have it now.
type savedTimed struct {
	Blocks []string `json:"blocks,omitzero"`
	Mobs   []string `json:"mobs,omitzero"`
}

type savedOnBlock struct {
	At [2]int `json:"at"`
	savedAttachment
}

type savedChest struct {
	ID    string        `json:"id"`
	At    [2]int        `json:"at"`
	Slots []*savedStack `json:"slots,omitzero"`
}

type savedStack struct {
	Item         string        `json:"item"`
	Count        int           `json:"count"`
	Enchantments []savedEffect `json:"enchantments,omitzero"`
	Slots        []*savedStack `json:"slots,omitzero"`
	Label        string        `json:"label,omitzero"`
	Bar          *float64      `json:"bar,omitzero"`
	Data         savedTable    `json:"data,omitzero"`
}

type savedEffect struct {
	Effect string  `json:"effect"`
	Value  float64 `json:"value"`
	Ticks  int64   `json:"ticks,omitzero"`
	Lasts  string  `json:"lasts,omitzero"` // a keyword, in place of Ticks
}

type savedEntity struct {
	ID      string        `json:"id"`
	Mob     string        `json:"mob,omitzero"`
	Player  *savedPlayer  `json:"player,omitzero"`
	At      [2]float64    `json:"at"`
	HP      int           `json:"hp"`
	Carry   int64         `json:"carry,omitzero"`
	Moved   float64       `json:"moved,omitzero"`
	Effects []savedEffect `json:"effects,omitzero"`
	Stats   *savedStats   `json:"stats,omitzero"`
	savedExtras
}

type savedPlayer struct {
	Name           string        `json:"name"`
	Respawn        [2]float64    `json:"respawn"`
	MaxHP          int           `json:"max_hp"`
	Speed          float64       `json:"speed"`
	Regeneration   float64       `json:"regeneration"`
	Reach          float64       `json:"reach"`
	Capacity       int           `json:"capacity"`
	EquipmentSlots int           `json:"equipment_slots"`
	Cursor         *savedStack   `json:"cursor,omitzero"`
	Inventory      []*savedStack `json:"inventory,omitzero"`
	Weapon         *savedStack   `json:"weapon,omitzero"`
	Armor          *savedStack   `json:"armor,omitzero"`
	Equipment      []*savedStack `json:"equipment,omitzero"`
}

type savedPile struct {
	At     [2]int        `json:"at"`
	Stacks []*savedStack `json:"stacks"`
}

// A savedRequest with a Code will be rejected whatever happens.
type savedRequest struct {
	Type   string     `json:"type"`
	Custom bool       `json:"custom,omitzero"` // of a pack, even if a built-in has that name
	Fields savedTable `json:"fields,omitzero"`
	Code   Code       `json:"code,omitzero"`
	Error  string     `json:"error,omitzero"`
}

type savedQueued struct {
	Request savedRequest `json:"request"`
	Cause   string       `json:"cause,omitzero"`
	Ledger  int          `json:"ledger,omitzero"` // 1 + an index into Ledgers
	Account string       `json:"account,omitzero"`
	Killer  [2]string    `json:"killer,omitzero"` // by whom, and by what cause
}

type savedPack struct {
	Name      string                `json:"name"`
	Version   string                `json:"version"`
	Data      savedTable            `json:"data,omitzero"`
	Timers    savedList[savedTimer] `json:"timers,omitzero"`
	Installed bool                  `json:"installed,omitzero"`
}

type savedTimer struct {
	Tick    int64        `json:"tick"`
	Request savedRequest `json:"request"`
	Name    string       `json:"name,omitzero"`
}

var causeNames = []string{byCaller: "", byEngine: "engine", byScript: "script"}

// MarshalJSON saves the state for [LoadWorld], without its rules. Equal states give equal bytes.
func (w WorldState) MarshalJSON() ([]byte, error) {
	var text bytes.Buffer
	err := w.WriteJSON(&text)
	return text.Bytes(), err
}

// WriteJSON is MarshalJSON in little memory, for [ReadWorld].
func (w WorldState) WriteJSON(out io.Writer) error {
	c := w.config
	s := savedWorld{savedHeader: savedHeader{
		Format: 1, Width: c.width, Height: c.height, Spawn: c.spawn.saved(),
		Settings: savedTable{c.ownSettings}, Tick: w.tick, Random: w.random,
	}}
	costly, hasStats := w.statsToSave()
	s.Palette, s.Rows = w.blocks.saved()
	s.Timed = w.timedKinds()
	if hasStats || len(s.Timed.Blocks)+len(s.Timed.Mobs) > 0 || w.usesModding() {
		s.Format = 2
	}
	if costly {
		s.Rules = c.rules.fingerprint
	}
	s.Attached = saveEach(w.attachments.All(), func(key cellKey, a *attachment) savedOnBlock {
		return savedOnBlock{[2]int{key.cell().X, key.cell().Y}, a.saved()}
	})
	s.Chests = saveEach(w.chests.All(), func(_ cellKey, chest *PlacedChest) savedChest {
		return savedChest{chest.ID, [2]int{chest.Cell.X, chest.Cell.Y}, saveSlots(chest.Contents.slots)}
	})
	s.Entities = saveEach(w.entities.byArrival.All(), func(_ arrival, stored *Entity) savedEntity {
		e := stored.asOf(w.tick)
		return e.saved(costly)
	})
	s.Absent = saveEach(w.absent.All(), func(_ string, e *Entity) savedEntity { return e.saved(costly) })
	s.Ground = saveEach(w.ground.All(), func(key cellKey, pile Chest) savedPile {
		return savedPile{[2]int{key.cell().X, key.cell().Y}, saveSlots(pile.slots)}
	})
	s.Queue, s.Ledgers = w.queue.saved()
	s.Packs = saveEach(w.packs.All(), func(name string, pack packState) savedPack { return pack.saved(name) })
	return json.MarshalWrite(out, &s, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

func (p Position) saved() [2]float64 { return [2]float64{p.X, p.Y} }

// saved numbers the blocks in the order in which they first appear.
func (g grid) saved() (palette []string, rows savedList[savedRow]) {
	numbers := map[Item]int32{}
	for run := range g.runs() {
		if numbers[run.block] == 0 {
			palette = append(palette, run.block.ID())
			numbers[run.block] = int32(len(palette))
		}
	}
	if palette == nil {
		return nil, rows
	}
	rows.items = func(yield func(savedRow) bool) {
		var row savedRow
		end := 0 // of the row's last run
		for run := range g.runs() {
			if run.start.Y != row.Y {
				if len(row.Runs) > 0 && !yield(row) {
					return
				}
				row = savedRow{Y: run.start.Y, Runs: row.Runs[:0]}
				end = 0
			}
			row.add(run.start.X-end, 0)
			row.add(run.length, numbers[run.block])
			end = run.start.X + run.length
		}
		yield(row)
	}
	return palette, rows
}

func (r *savedRow) add(length int, block int32) {
	if n := len(r.Runs); n > 0 && r.Runs[n-1] == block {
		r.Runs[n-2] += int32(length)
	} else if length > 0 {
		r.Runs = append(r.Runs, int32(length), block)
	}
}

func (s ItemStack) saved() *savedStack {
	if s.IsEmpty() {
		return nil
	}
	saved := &savedStack{Item: s.item.ID(), Count: s.count, Slots: saveSlots(s.slots())}
	if s.detail != nil && s.detail.marks != nil {
		m := s.detail.marks
		saved.Label, saved.Data = m.label, savedTable{m.data.byPack}
		if m.bar.given {
			saved.Bar = &m.bar.value
		}
	}
	for _, m := range s.enchantments() {
		saved.Enchantments = append(saved.Enchantments, savedEffect{Effect: m.Effect.ID(), Value: m.Value})
	}
	return saved
}

func saveSlots(slots []ItemStack) (saved []*savedStack) {
	saved = slices.Grow(saved, len(slots))
	for _, stack := range slots {
		saved = append(saved, stack.saved())
	}
	return saved
}

func (e *Entity) saved(costlyStats bool) savedEntity {
	s := savedEntity{ID: e.ID(), At: e.at.saved(), HP: e.hp, Carry: e.carry, Moved: e.moved, Stats: e.savedStats(costlyStats), savedExtras: e.savedExtras()}
	for _, effect := range e.Effects() {
		saved := savedEffect{Effect: effect.Effect.ID(), Value: effect.Value}
		counted := false
		saved.Ticks, counted = effect.Duration.Ticks()
		if !counted {
			saved.Lasts = effect.Duration.String()
		}
		s.Effects = append(s.Effects, saved)
	}
	if !e.isPlayer() {
		s.Mob = e.Name()
		return s
	}
	base := e.profile.base
	weapon, _ := e.gear.weapon.Slot(0)
	armor, _ := e.gear.armor.Slot(0)
	s.Player = &savedPlayer{
		Name: e.Name(), Respawn: e.profile.respawn.saved(),
		MaxHP: base.MaxHP, Speed: base.Speed, Regeneration: base.Regeneration, Reach: base.Reach,
		Capacity: e.inventory.Capacity(), EquipmentSlots: e.gear.equipment.Capacity(),
		Cursor: e.cursor.saved(), Inventory: saveSlots(e.inventory.slots),
		Weapon: weapon.saved(), Armor: armor.saved(), Equipment: saveSlots(e.gear.equipment.slots),
	}
	return s
}

func (q *queue) saved() (entries savedList[savedQueued], ledgers [][]account) {
	numbers := map[ledgerID]int{}
	for id, l := range q.ledgers.All() {
		ledgers = append(ledgers, l.accounts)
		numbers[id] = len(ledgers)
	}
	entries = saveEach(q.waiting.All(), func(_ uint64, entry *queued) savedQueued {
		killer := orZero(entry.killer)
		return savedQueued{saveRequest(entry.request), causeNames[entry.cause], numbers[entry.ledger], entry.account, [2]string{killer.By, killer.Cause}}
	})
	return entries, ledgers
}

func (p packState) saved(name string) savedPack {
	timers := saveEach(p.allTimers, func(due int64, t packTimer) savedTimer { return savedTimer{due, saveRequest(t.request), t.name} })
	return savedPack{Name: name, Version: p.version.String(), Data: savedTable{p.data}, Timers: timers, Installed: p.installed}
}

// saveRequest takes a request that has been accepted.
func saveRequest(request Request) savedRequest {
	s := savedRequest{Type: request.Type()}
	if bad, ok := request.(invalid); ok {
		s.Code, s.Error = bad.Rejection.Code, bad.Rejection.Message
	}
	_, s.Custom = request.(Custom)
	s.Fields.Table = requestFields(request)
	return s
}
