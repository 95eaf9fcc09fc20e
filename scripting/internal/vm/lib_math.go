package vm

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

// The functions taken from Go's math package are those whose results are exact.
var mathLibrary = func() *lua.LTable {
	const radiansPerDegree = math.Pi / 180
	library := newLibrary([]entry{
		{"abs", unary(0, math.Abs)},
		{"acos", unary(seriesSteps, portable.Acos)},
		{"asin", unary(seriesSteps, portable.Asin)},
		{"atan", unary(seriesSteps, portable.Atan)},
		{"atan2", mathAtan2},
		{"ceil", unary(0, math.Ceil)},
		{"cos", circular(portable.Cos)},
		{"cosh", unary(seriesSteps, portable.Cosh)},
		{"deg", unary(0, func(x float64) float64 { return x / radiansPerDegree })},
		{"exp", unary(seriesSteps, portable.Exp)},
		{"floor", unary(0, math.Floor)},
		{"fmod", mathFmod},
		{"frexp", mathFrexp},
		{"ldexp", mathLdexp},
		{"log", unary(seriesSteps, portable.Log)},
		{"log10", unary(seriesSteps, portable.Log10)},
		{"max", extreme(func(x, best float64) bool { return x > best })},
		{"min", extreme(func(x, best float64) bool { return x < best })},
		{"mod", mathFmod},
		{"modf", mathModf},
		{"pow", func(t *Thread) int { return t.returnNumber(t.power(t.CheckNumber(1), t.CheckNumber(2))) }},
		{"rad", unary(0, func(x float64) float64 { return x * radiansPerDegree })},
		{"random", Random},
		{"randomseed", mathRandomseed},
		{"sin", circular(portable.Sin)},
		{"sinh", unary(seriesSteps, portable.Sinh)},
		{"sqrt", unary(0, math.Sqrt)},
		{"tan", circular(portable.Tan)},
		{"tanh", unary(seriesSteps, portable.Tanh)},
	})
	library.RawSetString("huge", lua.LNumber(math.Inf(1)))
	library.RawSetString("pi", lua.LNumber(math.Pi))
	return frozenTable(library)
}()

func unary(steps int64, f func(float64) float64) Func {
	return func(t *Thread) int {
		t.Charge(steps, 0)
		return t.returnNumber(f(t.CheckNumber(1)))
	}
}

func circular(f func(float64) float64) Func {
	return func(t *Thread) int {
		radians := t.CheckNumber(1)
		t.Charge(seriesSteps, 0)
		if math.Abs(radians) >= portable.HugeAngle {
			t.Charge(10*seriesSteps, 0)
		}
		return t.returnNumber(f(radians))
	}
}

func extreme(better func(x, best float64) bool) Func {
	return func(t *Thread) int {
		t.chargeValues(t.GetTop())
		best := t.CheckNumber(1)
		for i := 2; i <= t.GetTop(); i++ {
			if x := t.CheckNumber(i); better(x, best) {
				best = x
			}
		}
		return t.returnNumber(best)
	}
}

func mathAtan2(t *Thread) int {
	t.Charge(seriesSteps, 0)
	return t.returnNumber(portable.Atan2(t.CheckNumber(1), t.CheckNumber(2)))
}

// mathFmod pays for a round of long division for each bit of the quotient.
func mathFmod(t *Thread) int {
	x := t.CheckNumber(1)
	y := t.CheckNumber(2)
	_, high := math.Frexp(x)
	_, low := math.Frexp(y)
	t.chargeSteps(max(high-low, 0))
	return t.returnNumber(math.Mod(x, y))
}

func mathFrexp(t *Thread) int {
	fraction, exponent := math.Frexp(t.CheckNumber(1))
	return t.Return(lua.LNumber(fraction), integer(exponent))
}

func mathLdexp(t *Thread) int { return t.returnNumber(math.Ldexp(t.CheckNumber(1), t.CheckInt(2))) }

func mathModf(t *Thread) int {
	x := t.CheckNumber(1)
	whole := math.Trunc(x)
	fraction := 0.0
	if whole != x {
		fraction = x - whole
	}
	return t.Return(lua.LNumber(whole), lua.LNumber(math.Copysign(fraction, x)))
}

// Random is math.random, for a host that offers it under another name too. It draws one
// number from the host, and none if its arguments are wrong.
func Random(t *Thread) int {
	count := t.GetTop()
	low := 1
	high := 1
	switch count {
	case 0:
	case 1:
		high = t.CheckInt(1)
	case 2:
		low = t.CheckInt(1)
		high = t.CheckInt(2)
	default:
		t.Raise("wrong number of arguments")
	}
	if low > high {
		t.ArgError(count, "interval is empty")
	}
	chance, err := t.host.Random()
	if err != nil {
		t.Raise("%v", err)
	}
	if count == 0 {
		return t.returnNumber(chance)
	}
	return t.returnNumber(min(math.Floor(chance*float64(high-low+1))+float64(low), float64(high)))
}

func mathRandomseed(t *Thread) int {
	t.Raise("math.randomseed is not available: the world's seed decides the random numbers")
	return 0
}
