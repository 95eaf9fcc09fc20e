package scripting

// What has changed for scripts since the first revision of the engine's rules, under which stored logs still replay.

// pricesCopies reports whether a string that leaves a hook pays for its copy.
func (c *context) pricesCopies() bool { return c.revision >= 2 }

// hasModding reports whether ctx has all of its calls, and its first ones their later arguments.
func (c *context) hasModding() bool { return c.revision >= 2 }

// firstMethods is all that ctx could call in revision 1.
var firstMethods = []string{
	"add_effect", "after", "block", "count", "damage", "drop", "emit", "enqueue", "entity", "give", "ground", "heal", "mobs",
	"near", "players", "random", "refuse", "remove_effect", "set_block", "spawn", "take", "teleport",
}
