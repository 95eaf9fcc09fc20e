package lint

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sandboxctl/sandboxctl/engine"
)

// checkIDs warns of literals that stand for something that no pack defines.
func (c *checker) checkIDs() {
	c.findUses()
	c.findWords()
	hasUnseenEvents := c.findEventsAndExports()
	for _, u := range c.uses {
		if u.kind == anEvent && hasUnseenEvents {
			u.unsure = true
		}
		c.checkID(u)
	}
}

// findWords notes the texts that each pack has for purposes of its own.
func (c *checker) findWords() {
	isUse := map[*ast.StringExpr]bool{}
	for _, u := range c.uses {
		isUse[c.value(u.expr).text] = true
	}
	for _, literal := range c.literals {
		if !isUse[literal.node] {
			literal.file.pack.words[literal.node.Value] = true
		}
	}
	for _, p := range c.packs {
		for _, word := range p.Words {
			p.words[word] = true
		}
	}
}

// findEventsAndExports makes their catalogs, and reports whether some event's name cannot be seen.
func (c *checker) findEventsAndExports() (hasUnseenEvents bool) {
	events := slices.Clone(engineEvents)
	var exports []string
	computing := map[*pack]bool{}
	for _, call := range c.calls {
		callee, args, _ := c.callee(call.node)
		name := nth(args, 0)
		switch callee.path {
		case "sandbox.export":
			exports = append(exports, call.file.pack.Name+":"+c.text(name))
		case "ctx.emit":
			if event := c.value(name).table; event != nil {
				name = event.get("event")
			}
			if c.text(name) == "" {
				computing[call.file.pack] = true
			} else {
				events = append(events, c.text(name))
			}
		}
	}
	emitted := listed(events)
	c.catalogs[anEvent] = &catalog{emitted.names, func(name string) bool {
		for p := range computing {
			if p.words[name] {
				return true
			}
		}
		return emitted.has(name)
	}}
	seen := listed(exports)
	c.catalogs[anExport] = &catalog{seen.names, func(name string) bool {
		if seen.has(name) {
			return true
		}
		c.compared += len(exports) // the engine looks for a suggestion of its own
		return c.compared > maxCompared || c.rules.CheckExport(name) == nil
	}}
	return len(computing) > 0
}

func (c *checker) checkID(u use) {
	p := u.file.pack
	k, id := c.narrow(u)
	known := c.catalogs[k]
	if known == nil {
		known = p.catalogs[k]
	}
	if known.has(id) || u.file.probed[rulesPath+string(k)+"s."+id] || c.needsOtherPacks(u.place) {
		return
	}
	// Only another pack's absence can excuse a name, and "pack:name" says whose it is.
	owner, _, isQualified := strings.Cut(id, ":")
	mayBeAbsent := k != aDataFile && (!isQualified || c.packs[owner] == nil)
	if mayBeAbsent && p.Incomplete && (u.harmless || isQualified) {
		return
	}
	hint := c.hint(id, known.names)
	isExcused := u.unsure || (mayBeAbsent && (p.Incomplete || p.hasAbsentFriend))
	switch {
	case isExcused && (hint == "" || p.words[u.id]):
	case k == anEvent:
		c.warn(u.file, u.expr, "no loaded pack emits the event %q%s", id, hint)
	case k == anEntityStat:
		c.warn(u.file, u.expr, "unknown stat %q%s", id, hint)
	case k == anItem && u.kind == anItemOrTag && c.catalogs[aTag].has(id):
		c.warn(u.file, u.expr, "unknown item %q (did you mean the tag %q?)", id, engine.TagPrefix+id)
	default:
		c.warn(u.file, u.expr, "unknown %s %q%s", k, id, hint)
	}
}

// narrow tells an item from a tag.
func (c *checker) narrow(u use) (k kind, id string) {
	if u.kind != anItemOrTag {
		return u.kind, u.id
	}
	tag, isTag := strings.CutPrefix(u.id, engine.TagPrefix)
	if isTag && !c.catalogs[anItem].has(u.id) {
		return aTag, tag
	}
	return anItem, u.id
}
