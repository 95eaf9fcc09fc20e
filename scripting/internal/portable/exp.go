package portable

import "math"

const (
	ln2High    = 0x1.62e42fefa39efp-1
	log10EHigh = 0x1.bcb7b1526e50ep-2

	// maxExponent is a power of e beyond which every result is infinite or zero.
	maxExponent = 750
	// negligible is a size below which x² is lost beside 1, so that sin(x) is x.
	negligible = 0x1p-30
)

var (
	ln2    = wide{ln2High, math.Ln2 - ln2High}
	log10E = wide{log10EHigh, math.Log10E - log10EHigh}
)

// Exp returns e to the power x.
func Exp(x float64) float64 { return exp(wide{hi: x}, 0) }

// exp returns e^x times 2^shift.
func exp(x wide, shift int) float64 {
	switch {
	case math.IsNaN(x.hi):
		return x.hi
	case x.hi > maxExponent:
		return math.Inf(1)
	case x.hi < -maxExponent:
		return 0
	}
	fraction, twos := expParts(x)
	return math.Ldexp(fraction.hi, twos+shift)
}

// expParts returns e^x as a number near 1 and a power of two.
func expParts(x wide) (fraction wide, twos int) {
	k := math.Round(float64(x.hi / ln2High))
	return expSeries.at(x.sub(ln2.mul(wide{hi: k}))), int(k)
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 { return scaledLog(x, one) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return scaledLog(x, log10E) }

func scaledLog(x float64, factor wide) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0 || math.IsNaN(x):
		return math.NaN()
	case math.IsInf(x, 1):
		return x
	}
	return log(x).mul(factor).hi
}

// log takes a positive, finite x.
func log(x float64) wide {
	m, twos := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, twos = m+m, twos-1
	}
	s := sum(m, -1).div(sum(m, 1))
	return inverseOdds.at(s.mul(s)).mul(s).scale(2).add(ln2.mul(wide{hi: float64(twos)}))
}

// Pow returns x to the power y, with the special cases of C's pow.
func Pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch {
	case y == 2:
		return float64(x * x)
	case y == 0 || x == 1:
		return 1
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case x == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Pow(x, y) // these are settled without arithmetic
	case x < 0 && !whole:
		return math.NaN()
	case x < 0 && math.Trunc(y/2) != y/2:
		return -Pow(-x, y)
	case x < 0:
		return Pow(-x, y)
	case y == 0.5:
		return math.Sqrt(x)
	case whole && math.Abs(y) <= 64:
		return wholePower(x, int(y))
	}
	logarithm := log(x)
	if rough := float64(logarithm.hi * y); math.Abs(rough) > maxExponent {
		return Exp(rough)
	}
	return exp(logarithm.mul(wide{hi: y}), 0)
}

// wholePower multiplies by repeated squaring, which is exact whenever the result can be.
func wholePower(x float64, n int) float64 {
	fraction, twos := math.Frexp(x)
	result := one
	square := wide{hi: fraction}
	for bits := max(n, -n); bits > 0; bits >>= 1 {
		if bits&1 != 0 {
			result = result.mul(square)
		}
		square = square.mul(square)
	}
	if n < 0 {
		result = one.div(result)
	}
	return math.Ldexp(result.hi, twos*n)
}

// lopsided is a size of x beyond which e^-x is lost beside e^x.
const lopsided = 40

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	if size := math.Abs(x); size > lopsided || math.IsNaN(x) {
		return math.Copysign(exp(wide{hi: size}, -1), x)
	}
	sinh, _ := hyperbolic(x)
	return math.Copysign(sinh.hi, x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	if size := math.Abs(x); size > lopsided || math.IsNaN(x) {
		return exp(wide{hi: size}, -1)
	}
	_, cosh := hyperbolic(x)
	return cosh.hi
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	sinh, cosh := hyperbolic(min(math.Abs(x), lopsided))
	return math.Copysign(sinh.div(cosh).hi, x)
}

func hyperbolic(x float64) (sinh, cosh wide) {
	switch size := math.Abs(x); {
	case size < negligible:
		return wide{hi: x}, one
	case size < 0.5:
		square := product(x, x)
		return oddSeries.at(square).mul(wide{hi: x}), evenSeries.at(square)
	}
	fraction, twos := expParts(wide{hi: x})
	up := fraction.scale(math.Ldexp(1, twos))
	down := one.div(up)
	return up.sub(down).scale(0.5), up.add(down).scale(0.5)
}
