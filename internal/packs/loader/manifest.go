package loader

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

// A Manifest is what pack.toml says.
type Manifest struct {
	Name        string
	Version     version.Version
	Description string

	depends, optional, conflicts []requirement
	settings                     engine.Table
	root                         *diag.Node
}

// A requirement names a pack, and perhaps some of its versions.
type requirement struct {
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

func (s *Source) parseManifest(defaultName string) diag.Problems {
	root, problems := s.manifestTree()
	f := newFields(root, "", &problems)
	s.Manifest = Manifest{
		Name:        cmp.Or(f.text("name").Or(""), defaultName),
		Description: f.text("description").Or(""),
		depends:     f.requirements("depends"),
		optional:    f.requirements("optional_depends"),
		conflicts:   f.requirements("conflicts"),
		settings:    f.data("settings"),
		root:        root,
	}
	if name := root.Get("name"); name != nil && name.Kind == diag.String && !isName(name.Text) {
		f.errorf(name.Pos, "the name %q must not be empty, or hold any of / \\ : < > = !", name.Text)
	}
	if text, given := f.text("version").Get(); given {
		var err error
		s.Version, err = version.Parse(text)
		if err != nil {
			f.errorf(root.Get("version").Pos, "%v", err)
		}
	}
	f.finish()
	return problems
}

func isName(name string) bool {
	return name != "" && name == strings.TrimSpace(name) && !strings.ContainsAny(name, `/\:<>=!`) && !strings.ContainsFunc(name, unicode.IsControl)
}

var requirementPattern = regexp.MustCompile(`^\s*(.*?)\s*(?:(>=|<=|==|!=|>|<|=)\s*(.*?))?\s*$`)

func (f *fields) requirements(key string) (list []requirement) {
	for _, item := range f.list(key) {
		if !f.is(item, "each entry of "+key, diag.String) {
			continue
		}
		parts := requirementPattern.FindStringSubmatch(item.Text)
		if parts == nil || !isName(parts[1]) {
			f.errorf(item.Pos, `%s: %q must look like "ores" or "ores >= 1.2"`, key, item.Text)
			continue
		}
		r := requirement{name: parts[1], operator: parts[2], pos: item.Pos}
		if r.operator != "" {
			var err error
			r.version, err = version.Parse(parts[3])
			if err != nil {
				f.errorf(item.Pos, "%s: %q: %v", key, item.Text, err)
				r.operator = ""
			}
		}
		list = append(list, r)
	}
	return list
}
