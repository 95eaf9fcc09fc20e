package loader

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

const (
	overrideKey = "override"
	removeKey   = "remove"
)

// A definition is one ID with its table, after the overrides so far.
type definition struct {
	id        string
	node      *diag.Node
	owner     *loadedPack            // who first defined it
	authors   map[string]*loadedPack // who overrode each field, if anyone did
	changes   []change               // every field of every override, in order
	overrides []diag.Pos             // where each override starts
	reader    *fields                // set once it is read
}

// authorOf returns the pack that wrote a field.
func (d *definition) authorOf(key string) *loadedPack {
	if author := d.authors[key]; author != nil {
		return author
	}
	return d.owner
}

// texts returns the entries of a list of texts.
func (d *definition) texts(key string) (texts []string) {
	if list := d.node.Get(key); list != nil {
		for _, item := range list.Items {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

// A removal is a remove = true.
type removal struct {
	by  *loadedPack
	pos diag.Pos
}

// A registry collects the definitions of one sort, in load order.
type registry struct {
	noun     string
	table    *schema.Table
	byID     map[string]*definition
	byFolded map[string]*definition // the latest of each ID in lower case
	byAlias  map[string]*definition // the latest to claim each; see find
	sorted   []*definition          // nil after byID has changed; see inOrder
	removed  map[string]removal
	problems *diag.Problems
	gaps     *gaps

	published   engine.Table // for sandbox.rules
	unpublished []string     // the IDs that have changed since, perhaps repeated
}

func newRegistry(t *schema.Table, problems *diag.Problems, hidden *gaps) *registry {
	return &registry{
		noun: t.Name, table: t, problems: problems, gaps: hidden, byID: map[string]*definition{}, byFolded: map[string]*definition{},
		byAlias: map[string]*definition{}, removed: map[string]removal{},
	}
}

func (r *registry) folder() string { return r.noun + "s" }

// inOrder returns the definitions in order of ID. Callers share the list.
func (r *registry) inOrder() []*definition {
	if r.sorted == nil {
		r.sorted = slices.AppendSeq(make([]*definition, 0, len(r.byID)), maps.Values(r.byID))
		slices.SortFunc(r.sorted, func(a, b *definition) int { return strings.Compare(a.id, b.id) })
	}
	return r.sorted
}

// expect makes room for some definitions, unless there are some already.
func (r *registry) expect(count int) {
	if len(r.byFolded) == 0 {
		r.byID = make(map[string]*definition, count)
		r.byFolded = make(map[string]*definition, count)
	}
}

// enter adds a definition, or overrides or removes an earlier one, as its table says. It takes the table.
func (r *registry) enter(from *loadedPack, id string, pos diag.Pos, node *diag.Node) {
	f := newFields(node, id+": ", r.problems)
	if node.Kind != diag.Table {
		r.problems.Errorf(pos, "%s is %s, but each %s is a table under its own [id] header", id, describe(node), r.noun)
		node = &diag.Node{Kind: diag.Table, Broken: true}
	}
	override := f.isSet(overrideKey)
	remove := f.isSet(removeKey)
	own := slices.DeleteFunc(node.Fields, func(field diag.Field) bool { return field.Key == overrideKey || field.Key == removeKey })
	*node = diag.Node{Kind: diag.Table, Pos: pos, Fields: own, Broken: node.Broken}

	earlier := r.byID[id]
	if renamed := r.find(id); renamed != nil && (override || remove) {
		earlier = renamed
		id = renamed.id
	}
	r.unpublished = append(r.unpublished, id)
	switch {
	case earlier == nil && (override || remove):
		r.reportNothingToChange(from, id, pos)
	case earlier == nil:
		r.add(&definition{id: id, node: node, owner: from})
	case remove:
		if len(own) > 0 || override {
			f.errorf(pos, "remove = true takes no other key")
		}
		from.noteUse(r, earlier, pos)
		r.warnOfLostChanges(earlier, from, pos)
		delete(r.byID, id)
		r.sorted = nil
		for _, name := range append(earlier.aliases(), id) {
			r.removed[name] = removal{from, pos}
		}
	case override:
		from.noteUse(r, earlier, pos)
		r.override(f, earlier, from, node)
		earlier.overrides = append(earlier.overrides, pos)
	default:
		r.problems.Errorf(pos, "%s %q is defined twice: first at %v (to change that one, add override = true)", r.noun, id, earlier.node.Pos)
	}
}

func (f *fields) isSet(flag string) bool {
	n := f.node.Get(flag)
	return n != nil && f.is(n, flag, diag.Bool) && n.Bool
}

func (r *registry) add(def *definition) {
	folded := strings.ToLower(def.id)
	twin := r.byFolded[folded]
	sameScript := twin != nil && twin.node.Pos.File == def.node.Pos.File && IsLua(def.node.Pos.File) // which may make its IDs by a rule
	if twin != nil && twin.owner == def.owner && r.byID[twin.id] == twin && !sameScript {
		r.problems.Errorf(def.node.Pos, "%s %q differs only in letter case from %q at %v", r.noun, def.id, twin.id, twin.node.Pos)
	}
	r.byID[def.id], r.byFolded[folded] = def, def
	r.sorted = nil
	r.noteAliases(def)
	if gone, ok := r.removed[def.id]; ok {
		def.owner.warnOfUndoing(gone.by, def.node.Pos, gone.pos, fmt.Sprintf("the removal of the %s %q", r.noun, def.id))
	}
	delete(r.removed, def.id)
}

// reportNothingToChange only warns when the definition may belong to an optional pack that is absent.
func (r *registry) reportNothingToChange(from *loadedPack, id string, pos diag.Pos) {
	if gone, ok := r.removed[id]; ok {
		r.problems.Warnf(pos, "%s %q was removed at %v, so this is ignored", r.noun, id, gone.pos)
		return
	}
	if r.gaps.inBrokenFile(id) {
		return
	}
	hint := ""
	if len(*r.problems) < suggest.MaxHints {
		hint = suggest.Hint(id, slices.Values(slices.Sorted(maps.Keys(r.byID))))
	}
	if len(from.absent) > 0 {
		r.problems.Warnf(pos, "there is no %s %q to change without the optional pack %q, so this is ignored%s", r.noun, id, from.absent[0], hint)
	} else {
		r.problems.Errorf(pos, "there is no earlier %s %q to change%s; if another pack defines it, add that pack to depends in %s", r.noun, id, hint, manifestFile)
	}
}

// override changes a definition. A merged value takes the place of two, so f reports their faults now.
func (r *registry) override(f *fields, d *definition, from *loadedPack, changes *diag.Node) {
	if d.authors == nil {
		d.authors = map[string]*loadedPack{}
	}
	for _, field := range changes.Fields {
		r.warnOfRivalKey(d, from, field)
	}
	for _, field := range changes.Fields {
		d.changes = append(d.changes, change{from, field})
	}
	dropped := map[string]bool{}
	for i, change := range changes.Fields {
		d.authors[change.Key] = from
		dropped[change.Key] = true
		k := r.table.Key(change.Key)
		for _, rival := range k.Replaces {
			dropped[rival] = true
		}
		if old := d.node.Get(change.Key); k.Merged && old != nil {
			under, _ := f.asData(old, change.Key)
			over, _ := f.asData(change.Value, change.Key)
			changes.Fields[i].Value = &diag.Node{Kind: diag.Table, Pos: change.Value.Pos, Script: merged(under, over)}
		} else if k.Adds && old != nil && f.is(old, change.Key, diag.List) && change.Value.Kind == diag.List {
			changes.Fields[i].Value = joined(old, change.Value)
		}
	}
	kept := slices.DeleteFunc(d.node.Fields, func(field diag.Field) bool { return dropped[field.Key] })
	d.node.Fields = slices.Concat(kept, changes.Fields)
	d.node.Broken = d.node.Broken || changes.Broken
	r.noteAliases(d)
}

// readAll converts every definition, in order of ID.
func readAll[D any](r *registry, convert func(f *fields, id string, into *D)) []D {
	defs := make([]D, len(r.byID))
	for i, def := range r.inOrder() {
		def.reader = newFields(def.node, def.id+": ", r.problems)
		convert(def.reader, def.id, &defs[i])
		def.reader.finish()
	}
	return defs
}
