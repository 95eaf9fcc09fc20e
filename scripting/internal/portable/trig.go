package portable

import (
	"math"
	"math/big"
	"sync"
)

// A right angle in radians, in three floats.
const (
	rightHigh   = 0x1.921fb54442d18p0
	rightMiddle = 0x1.1a62633145c07p-54
	rightLow    = math.Pi/2 - rightHigh - rightMiddle
)

// HugeAngle is the size from which Sin, Cos and Tan take about ten times as long.
const HugeAngle = 1 << 40

var rightAngle = wide{rightHigh, rightMiddle}

// Sin returns the sine of x radians.
func Sin(x float64) float64 {
	if math.Abs(x) < negligible {
		return x
	}
	return sine(reduce(x)).hi
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 {
	rest, quadrant := reduce(x)
	return sine(rest, quadrant+1).hi
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	if math.Abs(x) < negligible {
		return x
	}
	rest, quadrant := reduce(x)
	return sine(rest, quadrant).div(sine(rest, quadrant+1)).hi
}

// sine returns the sine of rest plus so many right angles.
func sine(rest wide, quadrant int64) (result wide) {
	square := rest.mul(rest).neg()
	if quadrant&1 == 0 {
		result = oddSeries.at(square).mul(rest)
	} else {
		result = evenSeries.at(square)
	}
	if quadrant&2 != 0 {
		return result.neg()
	}
	return result
}

// reduce takes the nearest whole number of right angles from x.
func reduce(x float64) (rest wide, quadrant int64) {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return wide{hi: math.NaN()}, 0
	case math.Abs(x) >= HugeAngle:
		return reduceHuge(x)
	}
	k := math.Round(float64(x / rightHigh))
	return wide{hi: x}.sub(product(k, rightHigh)).sub(product(k, rightMiddle)).sub(product(k, rightLow)), int64(k)
}

// hugeBits is enough binary places of a right angle to reduce the largest float.
const hugeBits = 1250

// scaledRightAngle is a right angle times 2^hugeBits, as 8 atan(1/5) - 2 atan(1/239).
var scaledRightAngle = sync.OnceValue(func() *big.Int {
	total := new(big.Int)
	for _, part := range [][2]int64{{8, 5}, {-2, 239}} {
		power := new(big.Int).Lsh(big.NewInt(part[0]), hugeBits)
		power.Quo(power, big.NewInt(part[1]))
		for n := int64(1); power.Sign() != 0; n += 2 {
			total.Add(total, new(big.Int).Quo(power, big.NewInt(n)))
			power.Quo(power, big.NewInt(-part[1]*part[1]))
		}
	}
	return total
})

func reduceHuge(x float64) (rest wide, quadrant int64) {
	right := scaledRightAngle()
	half := new(big.Int).Rsh(right, 1)
	scaled, _ := new(big.Float).SetMantExp(big.NewFloat(x), hugeBits).Int(nil)
	count, remainder := new(big.Int).DivMod(scaled.Add(scaled, half), right, new(big.Int))
	exact := new(big.Float).SetInt(remainder.Sub(remainder, half))
	exact.SetMantExp(exact, -hugeBits)
	rest.hi, _ = exact.Float64()
	rest.lo, _ = exact.Sub(exact, big.NewFloat(rest.hi)).Float64()
	return rest, int64(count.Bit(0) + 2*count.Bit(1))
}

// Asin returns the arcsine of x, in radians.
func Asin(x float64) float64 {
	if math.Abs(x) < negligible {
		return x
	}
	return math.Copysign(angle(wide{hi: math.Abs(x)}, otherSide(x), false), x)
}

// Acos returns the arccosine of x, in radians.
func Acos(x float64) float64 { return angle(otherSide(x), wide{hi: math.Abs(x)}, x < 0) }

// otherSide returns the square root of 1 - x².
func otherSide(x float64) wide { return sum(1, -x).mul(sum(1, x)).sqrt() }

// Atan returns the arctangent of x, in radians.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the direction of the point (x, y), in radians.
func Atan2(y, x float64) float64 {
	rise := math.Abs(y)
	run := math.Abs(x)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case x == 0 || y == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Atan2(y, x) // these are settled without arithmetic
	case x > 0 && rise/run < negligible:
		return y / x
	}
	_, twos := math.Frexp(max(rise, run))
	return math.Copysign(angle(wide{hi: math.Ldexp(rise, -twos)}, wide{hi: math.Ldexp(run, -twos)}, x < 0), y)
}

// angle returns the direction of a point above the axis, and to the left if leftward.
// Its distances from the axes are at most 1.
func angle(rise, run wide, leftward bool) (radians float64) {
	var result wide
	if rise.hi > run.hi {
		result = rightAngle.sub(arctangent(run.div(rise)))
	} else {
		result = arctangent(rise.div(run))
	}
	if leftward {
		result = rightAngle.scale(2).sub(result)
	}
	return result.hi
}

// arctangent takes a slope from 0 to 1. It halves the angle twice, to shorten the series.
func arctangent(slope wide) wide {
	for range 2 {
		slope = slope.div(one.add(one.add(slope.mul(slope)).sqrt()))
	}
	return inverseOdds.at(slope.mul(slope).neg()).mul(slope).scale(4)
}
