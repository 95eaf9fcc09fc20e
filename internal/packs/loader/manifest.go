package loader

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

// A Manifest is what pack.toml says.
type Manifest struct {
	Name        string
	Version     version.Version
	Description string
	Authors     []string
	License     string
	Origins     map[string]Origin // by the name of a pack

	engine                       []requirement
	depends, optional, conflicts []requirement
	settings                     engine.Table
	root                         *diag.Node
}

// A requirement names a pack, and perhaps some of its versions.
type requirement struct {
	text     string // as it was written
	name     string
	operator string // empty for any version
	version  version.Version
	pos      diag.Pos
}

func (r requirement) String() string {
	if r.operator == "" {
		return r.name
	}
	return fmt.Sprintf("%s %s %s", r.name, r.operator, r.version)
}

func (r requirement) matches(v version.Version) bool {
	switch order := v.Compare(r.version); r.operator {
	case ">=":
		return order >= 0
	case ">":
		return order > 0
	case "<=":
		return order <= 0
	case "<":
		return order < 0
	case "=", "==":
		return order == 0
	case "!=":
		return order != 0
	}
	return true
}

var manifestKeys = newTable(schema.Table{Name: "pack", Help: "A pack's name, version, dependencies and settings."},
	key("name", "What other packs and saves call it; the folder's name by default.", aPackName.with("pattern", `^[^/\\:<>=!]+$`),
		func(m *Manifest) *string { return &m.Name }),
	key("description", "What the pack is, in a line.", aText,
		func(m *Manifest) *string { return &m.Description }),
	key("depends", `Packs that must load first, each as "ores" or "ores >= 1.2".`, someRequirements,
		func(m *Manifest) *[]requirement { return &m.depends }),
	key("optional_depends", `Packs that load first if they are loaded at all, each as "ores" or "ores >= 1.2".`, someRequirements,
		func(m *Manifest) *[]requirement { return &m.optional }),
	key("conflicts", `Packs that must not load with this one, each as "ores" or "ores >= 1.2".`, someRequirements,
		func(m *Manifest) *[]requirement { return &m.conflicts }),
	settingsKey(func(m *Manifest) *engine.Table { return &m.settings }),
	key("version", `Such as "1.2.0". Raising it runs the migrations up to it on older saves.`, aVersion,
		func(m *Manifest) *version.Version { return &m.Version }),
	key("authors", "Who made the pack.", listOf(aText),
		func(m *Manifest) *[]string { return &m.Authors }),
	key("license", `The terms on which others may use the pack, such as "MIT".`, aText,
		func(m *Manifest) *string { return &m.License }),
	key("engine", `The versions of sandboxctl that the pack needs, such as ">=0.1".`, anEngine,
		func(m *Manifest) *[]requirement { return &m.engine }),
	key("sources", `Where "sandboxctl add" and "fetch" get each dependency, as name = "URL" or "URL#ref".`, someOrigins,
		func(m *Manifest) *map[string]Origin { return &m.Origins }),
)

var (
	aPackName        = valueType[string]{Type: aText.Type, read: (*fields).asPackName}
	aVersion         = valueType[version.Version]{Type: aText.Type, read: (*fields).asVersion}
	someRequirements = valueType[[]requirement]{Type: listOf(aText).Type, read: (*fields).asRequirements}
)

func (s *Source) parseManifest(defaultName string) diag.Problems {
	root, problems := s.manifestTree()
	f := newFields(root, "", &problems)
	s.Manifest = manifestKeys.read(f, Manifest{Name: defaultName, root: root})
	f.finish()
	return problems
}

// asPackName keeps a faulty name unless it is empty, so that the packs which use it are not blamed too.
func (f *fields) asPackName(n *diag.Node, what string) (string, bool) {
	name, ok := f.asText(n, what)
	if ok && !isName(name) {
		f.errorf(n.Pos, "the name %q must not be empty, or hold any of / \\ : < > = !", name)
	}
	return name, ok && name != ""
}

func (f *fields) asVersion(n *diag.Node, what string) (version.Version, bool) {
	if !f.is(n, what, diag.String) {
		return version.Version{}, false
	}
	parsed, err := version.Parse(n.Text)
	if err != nil {
		f.reject(n, "%v", err)
	}
	return parsed, err == nil
}

func isName(name string) bool {
	return name != "" && name == strings.TrimSpace(name) && !strings.ContainsAny(name, `/\:<>=!`) && !strings.ContainsFunc(name, unicode.IsControl)
}

var requirementPattern = regexp.MustCompile(`^\s*(.*?)\s*(?:(>=|<=|==|!=|>|<|=)\s*(.*?))?\s*$`)

func (f *fields) asRequirements(n *diag.Node, what string) (list []requirement, ok bool) {
	if !f.is(n, what, diag.List) {
		return nil, false
	}
	for _, item := range n.Items {
		if !f.is(item, "each entry of "+what, diag.String) {
			continue
		}
		parts := requirementPattern.FindStringSubmatch(item.Text)
		if parts == nil || !isName(parts[1]) {
			if fault := operatorFault(item.Text); fault != "" {
				f.errorf(item.Pos, "%s: %q: %s", what, item.Text, fault)
			} else {
				f.errorf(item.Pos, `%s: %q must look like "ores" or "ores >= 1.2"`, what, item.Text)
			}
			continue
		}
		r := requirement{text: item.Text, name: parts[1], operator: parts[2], pos: item.Pos}
		if r.operator != "" {
			var err error
			r.version, err = version.Parse(parts[3])
			if err != nil {
				f.errorf(item.Pos, "%s: %q: %s", what, item.Text, cmp.Or(operatorFault(item.Text), err.Error()))
				r.operator = ""
				r.text = ""
			}
		}
		list = append(list, r)
	}
	return list, true
}

var (
	operators       = []string{">=", ">", "<=", "<", "=", "==", "!="}
	anyOperator     = regexp.MustCompile(`^\s*(.+?)\s*([<>=!~^@:≥≤≠][<>=!~^ ]*?)\s*(v?\d.*?)\s*$`)
	withoutOperator = regexp.MustCompile(`^\s*([^<>=]+?)\s+(v?\d+(?:\.\d+)+)\s*$`)
)

// operatorFault explains a requirement that has another tool's operator, and returns "" for any other.
func operatorFault(text string) string {
	parts := anyOperator.FindStringSubmatch(text)
	if parts == nil || slices.Contains(operators, parts[2]) {
		return ""
	}
	return fmt.Sprintf(`%q is not a version operator; use >=, >, <=, <, = or !=, as in "%s >= %s"`, parts[2], parts[1], parts[3])
}

// warnOfOperator is for a requirement that names no loaded pack. It may be sound, since a name may hold "~" or "^".
func (r requirement) warnOfOperator(problems *diag.Problems) {
	if fault := operatorFault(r.text); fault != "" {
		problems.Warnf(r.pos, "%q matches no pack: %s", r.text, fault)
	}
}
