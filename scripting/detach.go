package scripting

import (
	"strings"

	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

// The price of copying a string that leaves a hook. An entry's own price covers a short one.
const (
	freeCopyBytes = 2 << 10
	copiedPerStep = 64
)

// detached returns a string that is leaving a hook, as a copy if it might be a slice of a longer one. A world
// counts only the slice, and so must not keep the rest alive.
func detached(t *vm.Thread, text string) string {
	c, inHook := t.Host().(*context)
	if !t.HasSliced() || !inHook || c.console != nil {
		return text
	}
	c.copied += int64(len(text))
	affordable := c.copied <= c.grantedMemory
	if c.pricesCopies() {
		t.Charge(int64(max(len(text)-freeCopyBytes, 0)/copiedPerStep), 0)
		if !affordable {
			t.Limit("script used up its budget of memory")
		}
	}
	if !affordable {
		return text
	}
	return strings.Clone(text)
}
