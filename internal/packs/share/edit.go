package share

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/lockfile"
)

// A span is a statement of a manifest, an entry of a list, or a key of an inline table with its value.
type span struct {
	start, end int
	key        []string // in full for a statement; of a list's entry, the pack that it names
	isHeader   bool
	valueStart int    // if the value is a string
	entries    []span // if it is a list or an inline table
}

func (s span) is(key ...string) bool { return slices.Equal(s.key, key) }

// statements parses the document, which must be a manifest without errors. Each edit parses it anew.
func (d *document) statements() (all []span) {
	var parser unstable.Parser
	var table []string
	parser.Reset([]byte(d.text))
	for parser.NextExpression() {
		node := parser.Expression()
		s := spanOf(node)
		if node.Kind == unstable.KeyValue {
			s.key = slices.Concat(table, s.key)
		} else {
			table = s.key
			s.isHeader = true
			s.end += strings.IndexByte(d.text[s.end:], ']') + 1
			s.start = d.lineStart(s.end)
		}
		all = append(all, s)
	}
	return all
}

func spanOf(node *unstable.Node) span {
	s := span{start: int(node.Raw.Offset), end: int(node.Raw.Offset + node.Raw.Length)}
	if node.Kind == unstable.String {
		s.key = []string{loader.NameIn(string(node.Data))}
	}
	if node.Kind != unstable.KeyValue && node.Kind != unstable.Table && node.Kind != unstable.ArrayTable {
		return s
	}
	for parts := node.Key(); parts.Next(); {
		s.key = append(s.key, string(parts.Node().Data))
		s.end = max(s.end, int(parts.Node().Raw.Offset+parts.Node().Raw.Length))
	}
	if node.Kind == unstable.KeyValue {
		s.valueStart = int(node.Value().Raw.Offset)
		for entries := node.Value().Children(); entries.Next(); {
			s.entries = append(s.entries, spanOf(entries.Node()))
		}
	}
	return s
}

func find(spans []span, key ...string) (span, bool) {
	i := slices.IndexFunc(spans, func(s span) bool { return s.is(key...) })
	if i < 0 {
		return span{}, false
	}
	return spans[i], true
}

// addDependency lists a pack in "depends", unless it is there, and gives it a source.
func (d *document) addDependency(name, source string) {
	all := d.statements()
	list, hasList := find(all, "depends")
	if _, listed := find(list.entries, name); hasList && !listed {
		d.appendEntry(list, lockfile.Quote(name))
	} else if !hasList {
		d.insertLines(d.endOfTop(all), "depends = ["+lockfile.Quote(name)+"]\n")
	}
	d.setSource(name, lockfile.Quote(source))
}

// endOfTop returns where a key can be added that belongs to no table.
func (d *document) endOfTop(all []span) int {
	switch i := slices.IndexFunc(all, func(s span) bool { return s.isHeader }); {
	case len(all) == 0:
		return len(d.text)
	case i < 0:
		return d.nextLine(all[len(all)-1].end)
	case i > 0:
		return d.nextLine(all[i-1].end)
	}
	at := all[0].start
	for at > 0 && ownComment.MatchString(d.text[d.lineStart(at-1):at]) { // those above a header are about its table
		at = d.lineStart(at - 1)
	}
	return at
}

var (
	ownComment = regexp.MustCompile(`^\s*#[^:]`) // "#:schema" is for editors, and must stay first
	nextComma  = regexp.MustCompile(`^(?:\s|#.*\n)*,`)
)

func (d *document) setSource(name, value string) {
	all := d.statements()
	row := lockfile.Key(name) + " = " + value
	table, hasTable := find(all, "sources")
	old, isSet := find(all, "sources", name)
	if !isSet {
		old, isSet = find(table.entries, name)
	}
	var last span
	for _, s := range all {
		if s.key[0] == "sources" {
			last = s
		}
	}
	switch {
	case isSet:
		d.replace(old.valueStart, old.end, value)
	case hasTable && !table.isHeader:
		d.appendEntry(table, row)
	case hasTable:
		d.insertLines(d.nextLine(last.end), row+"\n")
	case last.key != nil:
		d.insertLines(d.nextLine(last.end), "sources."+row+"\n")
	default:
		d.insertLines(len(d.text), "\n[sources]\n"+row+"\n")
	}
}

// appendEntry adds to a list or an inline table, on a line of its own if the last entry has one.
func (d *document) appendEntry(to span, entry string) {
	closer := to.end - 1
	if len(to.entries) == 0 {
		if start := d.lineStart(closer); start > to.start {
			d.insert(start, "  "+entry+",\n")
		} else {
			d.insert(closer, entry)
		}
		return
	}
	last := to.entries[len(to.entries)-1]
	indent := d.text[d.lineStart(last.start):last.start]
	comma := nextComma.FindString(d.text[last.end:closer])
	switch {
	case strings.TrimSpace(indent) != "" || last.end+len(comma) >= d.lineStart(closer):
		d.insert(last.end, ", "+entry)
	case comma != "":
		d.insert(d.lineStart(closer), indent+entry+",\n")
	default:
		d.insert(d.lineStart(closer), indent+entry+"\n")
		d.insert(last.end, ",")
	}
}

// removeDependency takes a pack out of "depends" and [sources], and drops that table if it is then empty.
func (d *document) removeDependency(name string) {
	for removed := true; removed; { // a range of versions lists it twice
		removed = d.removeEntry("depends", name)
	}
	d.removeEntry("sources", name)
	row, ok := find(d.statements(), "sources", name)
	if !ok {
		return
	}
	d.cut(row.start, row.end)
	all := d.statements()
	header, ok := find(all, "sources")
	if ok && !slices.ContainsFunc(all, func(s span) bool { return len(s.key) > 1 && s.key[0] == "sources" }) {
		d.cut(header.start, header.end)
		if header.start == len(d.text) && strings.HasSuffix(d.text, "\n\n") {
			d.replace(len(d.text)-1, len(d.text), "")
		}
	}
}

func (d *document) removeEntry(key, name string) bool {
	from, _ := find(d.statements(), key)
	i := slices.IndexFunc(from.entries, func(s span) bool { return s.is(name) })
	if i < 0 {
		return false
	}
	entry := from.entries[i]
	switch comma := nextComma.FindString(d.text[entry.end:from.end]); {
	case comma != "":
		d.replace(entry.end+len(comma)-1, entry.end+len(comma), "")
		d.cut(entry.start, entry.end)
	case i == 0:
		d.cut(entry.start, entry.end)
	default:
		d.cutLast(from.entries[i-1], entry)
	}
	return true
}

// cutLast removes the last entry of a list with the comma before it.
func (d *document) cutLast(previous, entry span) {
	between := d.text[previous.end:entry.start]
	if !strings.Contains(between, "\n") {
		d.replace(previous.end, entry.end, "")
		return
	}
	d.cut(entry.start, entry.end)
	comma := previous.end + len(nextComma.FindString(between))
	d.replace(comma-1, comma, "")
}
