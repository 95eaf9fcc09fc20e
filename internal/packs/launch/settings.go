package launch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// A Setting is one that the command line gives to a new world. What its text means depends on the packs.
type Setting struct{ Name, Text string }

// ParseSetting reads NAME=VALUE.
func ParseSetting(text string) (Setting, error) {
	name, value, found := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if !found || name == "" || !utf8.ValidString(text) {
		return Setting{}, errors.New("give NAME=VALUE, such as fair_play=true")
	}
	return Setting{name, value}, nil
}

var settingsFlag = diag.Pos{File: "--set"}

// valueIn reads the setting as the type that it has in some packs, or else in the engine.
func (s Setting) valueIn(rules *engine.GameRules) (engine.Value, error) {
	standard := rules.Settings().Field(s.Name)
	isPacks := standard != nil
	if !isPacks {
		standard = engine.DefaultSettings().Field(s.Name)
	}
	if standard == nil {
		return nil, fmt.Errorf("unknown setting %q%s", s.Name, suggest.Choices(s.Name, settingNames(rules)))
	}
	if _, isText := standard.(engine.String); isText {
		return engine.String(s.Text), nil
	}
	value, err := engine.ParseJSON([]byte(s.Text))
	if err != nil || typeName(value) != typeName(standard) {
		return nil, fmt.Errorf("%s must be %s, not %.64q", s.Name, typeName(standard), s.Text)
	}
	if isPacks && engine.CheckSetting(s.Name, standard) != nil {
		return value, nil // the pack has a meaning of its own for one of the engine's names
	}
	return value, engine.CheckSetting(s.Name, value)
}

func typeName(value engine.Value) string {
	switch value.(type) {
	case engine.Bool:
		return "true or false"
	case engine.Number:
		return "a number"
	case engine.Table:
		return "a list or an object in JSON"
	}
	return "text"
}

func settingNames(rules *engine.GameRules) (names []string) {
	for _, known := range []engine.Table{rules.Settings(), engine.DefaultSettings()} {
		for name := range known.All() {
			names = append(names, string(name.(engine.String)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// settingsIn returns the settings that a new world gets under some rules. Of two with one name, the later counts.
func (o *opener) settingsIn(rules *engine.GameRules) (settings engine.Table) {
	if rules == nil {
		return settings
	}
	for _, setting := range o.Settings {
		value, err := setting.valueIn(rules)
		if err != nil {
			o.problems.Errorf(settingsFlag, "%v", err)
		} else {
			settings = settings.With(setting.Name, value)
		}
	}
	return settings
}

// Unmet says, for each of some settings that an existing world does not have, what it has instead.
func Unmet(settings []Setting, world engine.WorldState) (unmet []string) {
	for i, setting := range settings {
		if slices.ContainsFunc(settings[i+1:], func(later Setting) bool { return later.Name == setting.Name }) {
			continue
		}
		value, err := setting.valueIn(world.Rules())
		if err != nil {
			unmet = append(unmet, err.Error())
			continue
		}
		has := world.Settings().Field(setting.Name)
		if has == nil {
			has = engine.DefaultSettings().Field(setting.Name)
		}
		hasText := string(engine.AppendJSON(nil, has))
		if hasText != string(engine.AppendJSON(nil, value)) {
			unmet = append(unmet, fmt.Sprintf("%s is %s", setting.Name, hasText))
		}
	}
	return unmet
}

// SettingsOfEngine returns the settings that mean the same under any packs.
func (o Options) SettingsOfEngine() []Setting {
	return slices.DeleteFunc(slices.Clone(o.Settings), func(s Setting) bool { return engine.DefaultSettings().Field(s.Name) == nil })
}
