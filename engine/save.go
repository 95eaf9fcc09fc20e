package engine

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// SaveFormat is the version of the JSON that [WorldState.MarshalJSON] writes.
// [LoadWorld] reads it and every earlier one.
const SaveFormat = 1

// The saved form names definitions by ID alone, and holds nothing that can be worked out: no stats,
// no indexes, no counters. So it loads under other rules, and equal states give equal bytes.
type savedWorld struct {
	Format   int           `json:"format"`
	Width    int           `json:"width"`
	Height   int           `json:"height"`
	Spawn    [2]float64    `json:"spawn"`
	Settings savedTable    `json:"settings,omitzero"`
	Tick     int64         `json:"tick"`
	Random   uint64        `json:"random,string"`
	Palette  []string      `json:"palette,omitzero"`
	Rows     []savedRow    `json:"rows,omitzero"`
	Chests   []savedChest  `json:"chests,omitzero"`
	Entities []savedEntity `json:"entities,omitzero"` // in order of arrival
	Absent   []savedEntity `json:"absent,omitzero"`
	Ground   []savedPile   `json:"ground,omitzero"`
	Queue    []savedQueued `json:"queue,omitzero"`
	Ledgers  [][]account   `json:"ledgers,omitzero"`
	Packs    []savedPack   `json:"packs,omitzero"`
}

// A savedRow's Runs are pairs of a length and a block, from x = 0. A block is 0 for none, or 1 + its index in the palette.
type savedRow struct {
	Y    int     `json:"y"`
	Runs []int32 `json:"runs"`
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
}

type savedPack struct {
	Name    string       `json:"name"`
	Version string       `json:"version"`
	Data    savedTable   `json:"data,omitzero"`
	Timers  []savedTimer `json:"timers,omitzero"`
}

type savedTimer struct {
	Tick    int64        `json:"tick"`
	Request savedRequest `json:"request"`
}

var causeNames = []string{byCaller: "", byEngine: "engine", byScript: "script"}

// MarshalJSON saves the state for [LoadWorld], without its rules. Equal states give equal bytes.
func (w WorldState) MarshalJSON() ([]byte, error) {
	c := w.config
	s := savedWorld{
		Format: SaveFormat, Width: c.width, Height: c.height, Spawn: c.spawn.saved(),
		Settings: savedTable{c.ownSettings}, Tick: w.tick, Random: w.random,
	}
	s.Palette, s.Rows = w.blocks.saved()
	for chest := range w.Chests() {
		s.Chests = append(s.Chests, savedChest{chest.ID, [2]int{chest.Cell.X, chest.Cell.Y}, saveSlots(chest.Contents.slots)})
	}
	for e := range w.Entities() {
		s.Entities = append(s.Entities, e.saved())
	}
	for _, e := range w.absent.All() {
		s.Absent = append(s.Absent, e.saved())
	}
	for key, pile := range w.ground.All() {
		s.Ground = append(s.Ground, savedPile{[2]int{key.cell().X, key.cell().Y}, saveSlots(pile.slots)})
	}
	s.Queue, s.Ledgers = w.queue.saved()
	for name, pack := range w.packs.All() {
		s.Packs = append(s.Packs, pack.saved(name))
	}
	return json.Marshal(s, jsontext.AllowInvalidUTF8(true))
}

func (p Position) saved() [2]float64 { return [2]float64{p.X, p.Y} }

func (g grid) saved() (palette []string, rows []savedRow) {
	numbers := map[Item]int32{}
	end := 0 // of the last run in the last row
	for cell, block := range g.all() {
		number, ok := numbers[block]
		if !ok {
			palette = append(palette, block.ID())
			number = int32(len(palette))
			numbers[block] = number
		}
		if len(rows) == 0 || rows[len(rows)-1].Y != cell.Y {
			rows = append(rows, savedRow{Y: cell.Y})
			end = 0
		}
		row := &rows[len(rows)-1]
		if cell.X > end {
			row.Runs = append(row.Runs, int32(cell.X-end), 0)
		}
		if n := len(row.Runs); n > 0 && row.Runs[n-1] == number {
			row.Runs[n-2]++
		} else {
			row.Runs = append(row.Runs, 1, number)
		}
		end = cell.X + 1
	}
	return palette, rows
}

func (s ItemStack) saved() *savedStack {
	if s.IsEmpty() {
		return nil
	}
	saved := &savedStack{Item: s.item.ID(), Count: s.count, Slots: saveSlots(s.slots())}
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

func (e *Entity) saved() savedEntity {
	s := savedEntity{ID: e.ID(), At: e.at.saved(), HP: e.hp, Carry: e.carry, Moved: e.moved}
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

func (q *queue) saved() (entries []savedQueued, ledgers [][]account) {
	numbers := map[ledgerID]int{}
	for id, l := range q.ledgers.All() {
		ledgers = append(ledgers, l.accounts)
		numbers[id] = len(ledgers)
	}
	for _, entry := range q.waiting.All() {
		entries = append(entries, savedQueued{saveRequest(entry.request), causeNames[entry.cause], numbers[entry.ledger], entry.account})
	}
	return entries, ledgers
}

func (p packState) saved(name string) savedPack {
	s := savedPack{Name: name, Version: p.version.String(), Data: savedTable{p.data}}
	for due, requests := range p.timers.All() {
		for _, request := range requests.All() {
			s.Timers = append(s.Timers, savedTimer{due, saveRequest(request)})
		}
	}
	return s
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
