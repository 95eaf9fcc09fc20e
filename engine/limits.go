package engine

import "github.com/sandboxctl/sandboxctl/internal/text/rawjson"

// The engine's limits. Input past one of them is refused with a message that names it.
const (
	MaxMapSide     = 16_384           // cells on each side of the map
	MaxSlots       = 4096             // slots in one container
	MaxStackSize   = 1_000_000        // items in one stack
	MaxChestDepth  = 8                // chests within chests, the outermost included
	MaxChestStacks = 65_536           // stacks in one chest, nested ones included
	MaxWhole       = rawjson.MaxWhole // size of a whole number in a request
	MaxStat        = 1_000_000_000    // size of a stat
	MaxEffects     = 256              // effects on one entity or one item
	MaxEffectSteps = 2_000_000        // script steps to apply all the effects on one entity; later ones are passed over
	MaxDrops       = 256              // drops of one block or one mob
	MaxWaiting     = 1_000_000        // requests in the queue
	MaxValueDepth  = 64               // tables within tables, in a request or any other Value
	MaxRepeat      = 1_000_000        // times that one [Envelope] sends its request
	MaxRequestID   = 256              // bytes in the ID of an [Envelope]
	MaxTimers      = 1_000_000        // timers of one pack
)

// The limits on what packs attach to things, and on how they work together.
const (
	MaxDataDepth = 32   // tables within tables, in the data on an entity, a block or a stack
	MaxLabel     = 256  // bytes in a stack's label
	MaxChat      = 2048 // bytes that are said at once
	MaxRole      = 64   // bytes in the name of a role
	MaxRoles     = 256  // roles of one player
	MaxStats     = 256  // stats that packs add, with two for each gauge
	MaxNesting   = 100  // calls and guards that run inside one another
	MaxTimerName = 256  // bytes in the name of a timer
)
