package loader

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

// An Origin is an entry of [sources]: where a pack can be fetched from.
type Origin struct {
	Address string
	Pos     diag.Pos
}

var (
	anEngine    = valueType[[]requirement]{Type: aText.Type, read: (*fields).asEngine}
	someOrigins = valueType[map[string]Origin]{Type: schema.Type{Base: schema.Object, Elem: &aText.Type}, read: (*fields).asOrigins}
)

// Needs returns the names of the packs that must load with this one. A name may come twice.
func (m *Manifest) Needs() (names []string) {
	for _, r := range m.depends {
		names = append(names, r.name)
	}
	return names
}

// NameIn returns the name of the pack in an entry of "depends".
func NameIn(entry string) string {
	if parts := requirementPattern.FindStringSubmatch(entry); parts != nil {
		return parts[1]
	}
	return ""
}

// asEngine reads bounds with commas between them, and refuses those that this program is outside.
func (f *fields) asEngine(n *diag.Node, what string) (bounds []requirement, ok bool) {
	if !f.is(n, what, diag.String) {
		return nil, false
	}
	for text := range strings.SplitSeq(n.Text, ",") {
		bound, ok := parseBound(text)
		if !ok {
			f.reject(n, `%s is %q; it must look like ">=0.1" or ">=0.1, <2"`, what, n.Text)
			return nil, false
		}
		bounds = append(bounds, bound)
	}
	own, _ := version.Parse(version.Program) // a test reads it
	for _, bound := range bounds {
		if !bound.matches(own) {
			f.reject(n, "this pack needs sandboxctl %s %v, but this is sandboxctl %v", bound.operator, bound.version, own)
			return nil, false
		}
	}
	return bounds, true
}

// parseBound takes a version without an operator for the least.
func parseBound(text string) (requirement, bool) {
	if !strings.ContainsAny(text, "<>=") {
		text = ">=" + text
	}
	parts := requirementPattern.FindStringSubmatch(text)
	if parts == nil || parts[1] != "" {
		return requirement{}, false
	}
	parsed, err := version.Parse(parts[3])
	return requirement{operator: parts[2], version: parsed}, err == nil
}

// asOrigins leaves the addresses to the commands that fetch, since loading never follows them.
func (f *fields) asOrigins(n *diag.Node, what string) (map[string]Origin, bool) {
	origins := map[string]Origin{}
	for _, entry := range f.entries(n, what) {
		address, ok := f.asText(entry.Value, "the source of "+entry.Key)
		switch {
		case !ok:
		case !isName(entry.Key):
			f.errorf(entry.Pos, "%s: %q is not the name of a pack", what, entry.Key)
		case strings.TrimSpace(address) == "":
			f.errorf(entry.Pos, "the source of %s is empty", entry.Key)
		default:
			origins[entry.Key] = Origin{address, entry.Pos}
		}
	}
	return origins, true
}
