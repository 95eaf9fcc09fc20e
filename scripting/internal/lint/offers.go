package lint

import (
	"maps"
	"slices"
)

// findEvents makes the catalogs of events and their fields. It reports whether some event's name cannot be seen.
func (c *checker) findEvents() (hasUnseenEvents bool) {
	names := slices.Clone(engineEvents)
	tables := map[*table]bool{}
	computing := map[*pack]bool{}
	for _, call := range c.calls {
		callee, args, _ := c.callee(call.node)
		if callee.path != "ctx.emit" {
			continue
		}
		name := nth(args, 0)
		event := c.value(name).table
		if event != nil {
			name = event.get("event")
		} else {
			event = c.value(nth(args, 1)).table
		}
		tables[event] = true
		if c.text(name) == "" {
			computing[call.file.pack] = true
		} else {
			names = append(names, c.text(name))
		}
	}
	fields := slices.Clone(eventFields)
	for event := range tables {
		if event != nil {
			fields = slices.AppendSeq(fields, maps.Keys(event.fields))
		}
	}
	c.catalogs[anEvent] = orWordsOf(slices.Collect(maps.Keys(computing)), listed(names))
	c.catalogs[anEventField] = orWordsOf(slices.Collect(maps.Values(c.packs)), listed(fields))
	return len(computing) > 0
}

// orWordsOf widens a catalog by whatever texts some packs have.
func orWordsOf(packs []*pack, seen *catalog) *catalog {
	return &catalog{seen.names, func(name string) bool {
		return seen.has(name) || slices.ContainsFunc(packs, func(p *pack) bool { return p.words[name] })
	}}
}

// findExports makes their catalog. The rules know them all, but do not list them.
func (c *checker) findExports() {
	var exports []string
	for _, call := range c.calls {
		if c.value(call.node.Func).path == "sandbox.export" {
			exports = append(exports, call.file.pack.Name+":"+c.text(nth(call.node.Args, 0)))
		}
	}
	seen := listed(exports)
	c.catalogs[anExport] = &catalog{seen.names, func(name string) bool {
		const missCost = 1000 // the engine sorts all exports for a suggestion of its own
		if seen.has(name) {
			return true
		}
		if c.compared > maxCompared || c.rules.CheckExport(name) == nil {
			return true
		}
		c.compared += missCost
		return false
	}}
}
