package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// The settings that the engine reads, with their defaults. Any others are for scripts.
var defaultSettings = NewObject(map[string]Value{
	"pause_when_empty": Bool(true),
	"strict_movement":  Bool(false),

	"script_steps":       Number(10_000_000),
	"script_memory":      Number(64 << 20),
	"script_follow_ups":  Number(10_000),
	"script_load_steps":  Number(40_000_000),
	"script_load_memory": Number(128 << 20),
	"script_data":        Number(256 << 20),

	memorySetting: Number(1 << 30),

	fairPlaySetting:   Bool(false),
	hitPlayersSetting: Bool(true),
	moveTicksSetting:  Number(2),
	hitTicksSetting:   Number(10),
	mineTicksSetting:  Number(4),
})

const memorySetting = "world_memory"

// maxBudgetFactor is how many times its default a budget may be set to.
const maxBudgetFactor = 1000

// DefaultSettings returns each setting that the engine reads, with the value that it has unless set.
func DefaultSettings() Table { return defaultSettings }

// CheckSettings reports the engine's own settings that have a bad value or seem misspelt.
// Other names are left to scripts.
func CheckSettings(settings Table) Problems {
	problems := checkSettingValues(settings)
	report := reporter{&problems, []string{"settings"}}
	for name := range settings.strings.Keys() {
		// A released pack may have a setting of its own whose name is close to one that was added later.
		if hint := suggest.Hint(name, revision(1).defaults().strings.Keys()); hint != "" && !defaultSettings.strings.Has(name) {
			report.at(name).errorf("unknown setting %q%s", name, hint)
		}
	}
	return problems
}

func (r revision) defaults() Table {
	defaults := defaultSettings
	if !r.limitsMemory() {
		defaults = defaults.With(memorySetting, nil)
	}
	if !r.hasConduct() {
		for _, name := range conductSettings {
			defaults = defaults.With(name, nil)
		}
	}
	return defaults
}

// checkSettingValues is all that a save must pass: a name in it may be close to one added since.
func checkSettingValues(settings Table) (problems Problems) {
	report := reporter{&problems, []string{"settings"}}
	for name, value := range settings.strings.All() {
		err := CheckSetting(name, value)
		_, outOfRange := errors.AsType[*Rejection](err)
		switch {
		case !defaultSettings.strings.Has(name) || slices.Contains(conductSettings, name):
			report.ok(NewList(value).checkSavable(), name)
		case err == nil || outOfRange:
			report.ok(err, name)
		default:
			report.at(name).errorf("%v", err)
		}
	}
	return problems
}

// CheckSetting says why the engine cannot use a value for one of its settings. Any value will do for another name.
func CheckSetting(name string, value Value) error {
	switch standard := defaultSettings.Field(name).(type) {
	case Bool:
		if _, ok := value.(Bool); !ok {
			return fmt.Errorf("%s must be true or false", name)
		}
	case Number:
		n, ok := value.(Number)
		if !ok || n != Number(math.Trunc(float64(n))) {
			return fmt.Errorf("%s must be a whole number", name)
		}
		return checkRange(name, float64(n), 1, float64(standard)*maxBudgetFactor)
	}
	return nil
}

// config is the part of a world that no request changes.
type config struct {
	rules         *GameRules
	revision      revision
	width, height int
	spawn         Position
	ownSettings   Table // as the world gave them, which is what a save keeps
	settings      Table // the engine's defaults, then the rules', then the world's
	mark          any   // see mark.go
	audited       bool  // see audit.go

	pauseWhenEmpty bool
	strictMovement bool
	conduct        Conduct
	perRequest     allowance
	perLoad        allowance
	maxDataBytes   int64
	maxBytes       int64
}

// newConfig takes settings that have been checked. The caller sets the spawn.
func newConfig(rules *GameRules, r revision, width, height int, own Table) *config {
	if !r.hasModding() {
		rules = rules.asFirstReleased()
	}
	c := &config{rules: rules, revision: r, width: width, height: height, settings: r.defaults()}
	for name, value := range rules.settings.strings.All() {
		c.settings = c.settings.With(name, value)
	}
	for name, value := range own.strings.All() {
		c.settings, c.ownSettings = c.settings.With(name, value), c.ownSettings.With(name, value)
	}
	c.perRequest = allowance{RequestBudget(c.settings), wholeSetting(c.settings, "script_follow_ups")}
	c.perLoad = allowance{LoadBudget(c.settings), MaxWaiting}
	c.maxDataBytes = wholeSetting(c.settings, "script_data")
	c.maxBytes = math.MaxInt64
	if r.limitsMemory() {
		c.maxBytes = wholeSetting(c.settings, memorySetting)
	}
	c.pauseWhenEmpty = c.settings.Field("pause_when_empty") == Bool(true)
	c.strictMovement = c.settings.Field("strict_movement") == Bool(true)
	c.conduct = c.readConduct()
	return c
}

// RequestBudget returns what the scripts of one request may spend, under settings that have been checked.
func RequestBudget(settings Table) Budget { return budgetIn(settings, "script_") }

// LoadBudget returns what a pack's scripts may spend on loading, under settings that have been checked.
func LoadBudget(settings Table) Budget { return budgetIn(settings, "script_load_") }

func budgetIn(settings Table, prefix string) Budget {
	return Budget{wholeSetting(settings, prefix+"steps"), wholeSetting(settings, prefix+"memory")}
}

func wholeSetting(settings Table, name string) int64 {
	n, ok := settings.Field(name).(Number)
	if !ok {
		n = defaultSettings.Field(name).(Number)
	}
	return int64(n)
}

func (c *config) contains(p Position) bool {
	return p.X >= 0 && p.Y >= 0 && p.X < float64(c.width) && p.Y < float64(c.height)
}

// locate checks a position that comes from outside, and returns it as a state may hold it.
func (c *config) locate(p Position) (Position, error) {
	switch {
	case c.contains(p):
		return Position{unsignedZero(p.X), unsignedZero(p.Y)}, nil
	case !finite(p.X) || !finite(p.Y):
		return p, reject(BadRequest, "%v is not a finite position", p)
	}
	return p, reject(OutOfBounds, "%v is outside the map, which is %d by %d", p, c.width, c.height)
}
