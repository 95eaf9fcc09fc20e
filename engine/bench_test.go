package engine_test

import (
	"fmt"
	"testing"

	"github.com/sandboxctl/sandboxctl/engine"
)

// atBothSizes runs an operation, again and again, on a small and a large crowd of idle mobs.
// The two should cost about the same.
func atBothSizes(b *testing.B, operation func(w engine.WorldState, i int) engine.WorldState) {
	for _, mobs := range []int{1000, 100_000} {
		b.Run(fmt.Sprintf("mobs=%d", mobs), func(b *testing.B) {
			spec := engine.Layout{Width: 1000, Height: 1000}
			for i := range mobs {
				spec.Mobs = append(spec.Mobs, engine.Spawn{Mob: "zombie", At: engine.Cell{X: i % 1000, Y: i / 1000}.Position()})
			}
			w := succeed(must(engine.NewWorld(rules, spec)), engine.Join{Actor: "ada"})
			w.Hash()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				w = operation(w, i)
			}
		})
	}
}

func succeed(w engine.WorldState, request engine.Request) engine.WorldState {
	return w.Submit(engine.Origin{}, request, func(r engine.Result) {
		if !r.OK() {
			panic(r.Rejection)
		}
	})
}

func pace(w engine.WorldState, i int) engine.WorldState {
	return succeed(w, engine.Move{Actor: "ada", At: at(float64(i%2), 0)})
}

func BenchmarkMove(b *testing.B) { atBothSizes(b, pace) }

func BenchmarkIdleTick(b *testing.B) {
	atBothSizes(b, func(w engine.WorldState, _ int) engine.WorldState { return succeed(w, engine.Tick{}) })
}

func BenchmarkMoveThenHash(b *testing.B) {
	atBothSizes(b, func(w engine.WorldState, i int) engine.WorldState {
		w = pace(w, i)
		w.Hash()
		return w
	})
}
