// Package tomltree reads TOML into a [doc.Node] tree with exact lines, and
// reports every problem of a file in one pass.
//
// BurntSushi/toml judges syntax and values, but it gives no lines, stops at the
// first error, and is quadratic in the length of key paths. So a scanner cuts
// the text into statements (a header, a key with its value, or a comment), notes
// their shape, enforces the limits and applies TOML's rules for defining tables.
// If all is well the library then decodes the file in one go. If not, it decodes
// each statement alone, so that one fault hides no other.
package tomltree

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

// Limits on one file. Each table and list on the way to a value counts as a level.
const (
	MaxBytes = 16 << 20
	MaxDepth = 64
)

const (
	// maxProblems ends the reading of a file that is evidently not TOML.
	maxProblems = 100_000

	// For each key and bracket of a statement the library copies the key path
	// that leads there. A file may cause this much copying, in bytes.
	baseWork    = 16 << 20
	workPerByte = 32
	workPerPart = 32 // what a part of a path costs beyond its text
)

// Parse reads text, as package textfile decodes it, in linear time. The root is
// never nil, and holds all that could be read: see [doc.Node.Broken] for what
// could not. Problems come in line order.
//
// Keys of one table may not differ in letter case alone, except directly inside
// the top-level tables named in caseSensitive, such as a map's legend.
func Parse(file, text string, caseSensitive ...string) (*diag.Node, diag.Problems) {
	if len(text) > MaxBytes {
		var problems diag.Problems
		problems.Errorf(diag.Pos{File: file}, "is larger than the limit of %d MiB", MaxBytes>>20)
		return &diag.Node{Kind: diag.Table, Pos: diag.Pos{File: file}, Broken: true}, problems
	}
	p := newParser(file, text)
	if !p.readWhole() {
		p = newParser(file, text)
		p.readByStatement()
	}
	p.reportClashes(caseSensitive)
	p.problems.Sort()
	return p.root, p.problems
}

func newParser(file, text string) *parser {
	p := &parser{
		scanner: scanner{text: strings.TrimPrefix(text, "\ufeff"), at: diag.Pos{File: file, Line: 1}},
		tree:    newTree(file),
		budget:  baseWork + workPerByte*int64(len(text)),
	}
	p.section = section{table: p.root}
	return p
}

// readWhole is the quick way for a faultless file. It gives up at the first doubt.
func (p *parser) readWhole() bool {
	p.whole = true
	for p.skipBlankLines(); !p.atEnd(); p.skipBlankLines() {
		p.statement()
		if len(p.problems) > 0 {
			return false
		}
	}
	decoded, fault := decodeAlone(p.text)
	return fault == nil && fill(p.root, decoded)
}

func (p *parser) readByStatement() {
	for p.skipBlankLines(); !p.atEnd(); p.skipBlankLines() {
		if len(p.problems) >= maxProblems {
			p.problems.Errorf(p.at, "stopped reading at the limit of %d problems in one file", maxProblems)
			p.section.markBroken()
			p.root.Broken = true
			return
		}
		p.statement()
	}
}

type parser struct {
	scanner
	*tree
	section section
	budget  int64 // the library's work that is still allowed
	current statement
	// whole is set when the library will get the whole file after the scan. It
	// then also copies headerPath, the cost of the section's name, for each key.
	whole      bool
	headerPath int64
}

// statement is what the scan has learnt about the statement being read.
type statement struct {
	start int
	pos   diag.Pos
	work  int64
	// refusal, if set, is why the library must not see the statement.
	refusal *diag.Problem
	// hint explains the first slip seen, in case the library rejects the statement.
	hint *diag.Problem
	// repeats is set when an inline table has a duplicate, which is reported.
	repeats bool
}

func (p *parser) statement() {
	p.current = statement{start: p.offset, pos: p.at}
	switch p.peek() {
	case '[':
		p.header()
	case '#', '\r':
		p.decode(p.endOfStatement())
	default:
		p.assignment()
	}
}

// header reads [name] or [[name]], and makes that table the current section.
func (p *parser) header() {
	closer := "]"
	p.accept("[")
	if p.accept("[") {
		closer = "]]"
	}
	key, ok := p.key()
	if p.whole {
		p.headerPath = p.descend(nesting{}, key).path
	}
	named := ok && (p.peek() == ']' || p.atLineEnd())
	if ok && !p.accept(closer) {
		ok = false
		p.hintf(p.at, "expected %s to end the table's name; a name with spaces or symbols needs quotes", closer)
	}
	if _, ok := p.decode(ok && p.endOfStatement()); ok {
		p.section = p.openSection(key, closer == "]]", p.current.pos)
		return
	}
	p.root.Broken = true
	if named {
		p.markLost(key[0], p.current.pos)
	}
	p.section = detachedSection()
}

// assignment reads key = value into the current section.
func (p *parser) assignment() {
	var value *diag.Node
	pos := p.current.pos
	key, named := p.keyAndEquals(p.section.depth)
	if named {
		value = p.value(p.descend(nesting{depth: p.section.depth, path: p.headerPath}, key))
	}
	decoded, ok := p.decode(value != nil && p.endOfStatement())
	if ok && !p.whole && !fill(value, lookup(decoded, key)) {
		p.problems.Errorf(pos, "cannot read the value of %s; write it as a [table] instead", keyName(key))
		ok = false
	}
	if !ok {
		value = &diag.Node{Kind: diag.Table, Pos: pos, Broken: true}
	}
	if named {
		p.assign(p.section.table, key, pos, value)
	}
	if !named || !ok && p.section.table != p.root {
		p.section.markBroken()
	}
}

// decode has the library judge the current statement, and reports what is wrong
// with it. If the scan did not get through it, decode also finds the next one.
func (p *parser) decode(scanned bool) (decoded any, ok bool) {
	st := &p.current
	source := p.text[st.start:p.offset]
	if !scanned {
		// The library stops where the scan did. It needs a little more text to say
		// why, and must not get much, because no limit was checked there.
		const lookahead = 32
		source = p.text[st.start:min(p.lineEnd()+1, p.offset+lookahead, len(p.text))]
		defer p.resume()
	}
	if st.work > p.budget {
		p.refusef(st.pos, "too many values lie under very long or deeply nested keys, "+
			"past the limit for a file of this size; shorten the keys or move them into [table] headers")
	}
	if st.refusal != nil {
		p.problems = append(p.problems, *st.refusal)
		return nil, false
	}
	if st.repeats && scanned {
		return nil, false
	}
	p.budget -= st.work
	if p.whole && scanned {
		return nil, true
	}
	decoded, fault := decodeAlone(source)
	if fault == nil && scanned {
		return decoded, true
	}
	p.problems = append(p.problems, p.explain(source, fault))
	return nil, false
}
