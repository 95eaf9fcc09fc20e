package engine

import "github.com/sandboxctl/sandboxctl/internal/suggest"

// The settings that the engine reads, with their defaults. Any others are for scripts.
var defaultSettings = NewObject(map[string]Value{
	"pause_when_empty": Bool(true),
	"strict_movement":  Bool(false),
})

// DefaultSettings returns each setting that the engine reads, with the value that it has unless set.
func DefaultSettings() Table { return defaultSettings }

// CheckSettings reports the engine's own settings that have a bad value or seem misspelt.
// Other names are left to scripts.
func CheckSettings(settings Table) Problems {
	problems := checkSettingValues(settings)
	report := reporter{&problems, []string{"settings"}}
	for name := range settings.strings.Keys() {
		if hint := suggest.Hint(name, defaultSettings.strings.Keys()); hint != "" && !defaultSettings.strings.Has(name) {
			report.at(name).errorf("unknown setting %q%s", name, hint)
		}
	}
	return problems
}

// checkSettingValues is all that a save must pass: a name in it may be close to one added since.
func checkSettingValues(settings Table) (problems Problems) {
	report := reporter{&problems, []string{"settings"}}
	for name, value := range settings.strings.All() {
		if _, isSwitch := defaultSettings.Field(name).(Bool); isSwitch && value != Bool(true) && value != Bool(false) {
			report.at(name).errorf("%s must be true or false", name)
		} else {
			report.ok(checkSavable(value, 1), name)
		}
	}
	return problems
}

// config is the part of a world that no request changes.
type config struct {
	rules         *GameRules
	width, height int
	spawn         Position
	ownSettings   Table // as the world gave them, which is what a save keeps
	settings      Table // the engine's defaults, then the rules', then the world's

	pauseWhenEmpty bool
	strictMovement bool
}

// newConfig takes settings that have been checked.
func newConfig(rules *GameRules, width, height int, spawn Position, own Table) *config {
	c := &config{rules: rules, width: width, height: height, spawn: spawn, settings: defaultSettings}
	c.ownSettings = Table{strings: own.strings}
	for _, layer := range []Table{rules.settings, own} {
		for name, value := range layer.strings.All() {
			c.settings = c.settings.With(name, value)
		}
	}
	c.pauseWhenEmpty = c.settings.Field("pause_when_empty") == Bool(true)
	c.strictMovement = c.settings.Field("strict_movement") == Bool(true)
	return c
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
