package lint

import (
	"strings"

	"github.com/yuin/gopher-lua/ast"

	"github.com/sandboxctl/sandboxctl/engine"
)

// checkIDs warns of literals that stand for something that no pack defines.
func (c *checker) checkIDs() {
	c.findUses()
	c.findWords()
	c.findExports()
	hasUnseenEvents := c.findEvents()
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
