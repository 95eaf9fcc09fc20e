package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
	"github.com/sandboxctl/sandboxctl/internal/text/version"
)

// A PackDef is what the engine knows of a pack. Its hooks may be listed elsewhere in [Content] too.
type PackDef struct {
	Name       string
	Version    string     // such as "1.2.0"; "0" if empty
	Create     []HookFunc // run once, by [NewWorld]
	View       HookFunc   // gets the Call's PlayerID, and returns what that player may see of the pack's data
	Migrations []Migration

	Install []HookFunc          // run once, when the pack first meets a world: before Create, and after Migrations
	Exports map[string]HookFunc // what [Tx.Call] runs; each gets the Call's Args, and returns a list of results
	Metrics map[string]HookFunc // what [WorldState.Statistics] runs; each only reads, and returns what [CheckMetric] allows

	Invariants map[string]HookFunc // what [WorldState.CheckInvariants] runs; each only reads, and fails unless its claim holds

	version    version.Version
	invariants []invariant
}

// A Migration runs once, when [LoadWorld] opens a save from a version of its pack before Version.
type Migration struct {
	Version string
	Run     HookFunc

	version version.Version
}

func (r *GameRules) hasPack(name string) bool {
	return slices.ContainsFunc(r.packs, func(pack PackDef) bool { return pack.Name == name })
}

func buildPack(pack PackDef, report reporter) PackDef {
	parse := func(text string, report reporter) version.Version {
		v, err := version.Parse(cmp.Or(text, "0"))
		if err != nil {
			report.errorf("%v", err)
		}
		return v
	}
	pack.version = parse(pack.Version, report.at("version"))
	pack.Create = slices.Clone(pack.Create)
	pack.Install = slices.Clone(pack.Install)
	pack.Exports = maps.Clone(pack.Exports)
	pack.Metrics = maps.Clone(pack.Metrics)
	pack.Invariants = maps.Clone(pack.Invariants)
	pack.invariants = listInvariants(pack)
	pack.Migrations = slices.Clone(pack.Migrations)
	for i := range pack.Migrations {
		m := &pack.Migrations[i]
		report := report.at("migrations").index(i)
		m.version = parse(m.Version, report)
		if m.version.Compare(pack.version) > 0 {
			report.errorf("the migration is to version %v, but the pack's version is only %v", m.version, pack.version)
		}
	}
	slices.SortStableFunc(pack.Migrations, func(a, b Migration) int { return a.version.Compare(b.version) })
	return pack
}

// A packState is what a world keeps for one pack.
type packState struct {
	version    version.Version // the latest that the world has been opened with
	data       Table
	installed  bool                          // its Install hooks have run
	timers     persist.Map[int64, timerList] // by the tick on which they are due
	named      persist.Map[string, timerPlace]
	timerCount int
	timerBytes int64
}

func (p packState) isBlank() bool {
	return savedTable{p.data}.IsZero() && p.timerCount == 0 && !p.installed
}

func (w *WorldState) pack(name string) packState {
	state, _ := w.packs.Get(name)
	return state
}

func (p packState) bytes() int64 { return p.data.memory() + p.timerBytes }

func (w *WorldState) putPack(name string, state packState) {
	w.packBytes += state.bytes() - w.pack(name).bytes()
	w.packs = w.packs.Set(name, state)
}

func (w *WorldState) dropPack(name string) {
	w.packBytes -= w.pack(name).bytes()
	w.packs = w.packs.Delete(name)
}

func (tx *Tx) ownPack() (packState, error) {
	state, ok := tx.world.packs.Get(tx.frame.pack)
	if !ok {
		return state, reject(ScriptError, "the hook's pack %q is not among the rules' packs", tx.frame.pack)
	}
	return state, nil
}

// created runs the packs' Install and Create hooks on a new world.
func (w WorldState) created() (WorldState, error) {
	return w.setUp(true, func(pack PackDef) []HookFunc { return slices.Concat(pack.Install, pack.Create) })
}

// migrated runs, on a loaded world, the migrations that its packs have gained since it was saved,
// and the Install hooks that have not run there.
func (w WorldState) migrated() (WorldState, error) {
	saved := w.packs
	return w.setUp(false, func(pack PackDef) (hooks []HookFunc) {
		state, wasLoaded := saved.Get(pack.Name)
		for _, m := range pack.Migrations {
			if wasLoaded && m.version.Compare(state.version) > 0 {
				hooks = append(hooks, m.Run)
			}
		}
		if !state.installed {
			hooks = append(hooks, pack.Install...)
		}
		return hooks
	})
}

// setUp records each pack's version, and runs some hooks of each on the budget for loading.
// A version never goes down, so that no migration runs twice. Only a new world must keep within its size.
func (w WorldState) setUp(isNew bool, hooksOf func(PackDef) []HookFunc) (WorldState, error) {
	for _, pack := range w.config.rules.packs {
		state, known := w.packs.Get(pack.Name)
		if !known || pack.version.Compare(state.version) > 0 {
			state.version = pack.version
		}
		state.installed = state.installed || len(pack.Install) > 0
		w.putPack(pack.Name, state)
	}
	for _, pack := range w.config.rules.packs {
		var spent []account // by all of the pack's hooks
		for _, run := range hooksOf(pack) {
			tx := w.begin(queued{})
			tx.limit = w.config.perLoad
			tx.accounts = spent
			tx.unguarded = true
			if !isNew {
				tx.liftCeiling()
			}
			if err := tx.callWhole(Hook{pack.Name, run}, Call{}); err != nil {
				return WorldState{}, asRejection(err)
			}
			spent, tx.accounts = tx.accounts, nil // its follow-ups start afresh, on the budget of a request
			tx.world.queue.settle(tx, tx.world.Waiting()-w.Waiting())
			w = tx.world
		}
	}
	return w, nil
}
