package scripting

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
	"github.com/sandboxctl/sandboxctl/scripting/internal/vm"
)

const noiseSteps = 4

// noise is sandbox.noise.
func noise(t *vm.Thread) int {
	t.Charge(noiseSteps, 0)
	x := checkNoiseArgument(t, 1)
	y := checkNoiseArgument(t, 2)
	seed := 0.0
	if t.Get(3) != lua.LNil {
		seed = checkNoiseArgument(t, 3)
	}
	return t.Return(lua.LNumber(portable.Noise(x, y, seed)))
}

func checkNoiseArgument(t *vm.Thread, n int) float64 {
	number := t.CheckNumber(n)
	if math.IsNaN(number) || math.Abs(number) > engine.MaxWhole {
		t.ArgError(n, "a number from -2^53 to 2^53 expected, got "+vm.NumberText(number))
	}
	return number
}
