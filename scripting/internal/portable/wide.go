package portable

import "math"

// wide is a number of about 106 bits: the exact sum of two floats, of which hi is the
// nearest float to the whole. Working in it and rounding once gives, nearly always,
// the correctly rounded result, as good C libraries do.
type wide struct{ hi, lo float64 }

var one = wide{hi: 1}

// sum returns a+b exactly.
func sum(a, b float64) wide {
	s := a + b
	fromB := s - a
	return wide{s, (a - (s - fromB)) + (b - fromB)}
}

// halves splits x into two floats of 26 bits, whose products are exact.
func halves(x float64) (hi, lo float64) {
	spread := float64(x * (1<<27 + 1))
	hi = spread - (spread - x)
	return hi, x - hi
}

// product returns a*b exactly, if neither is near the ends of the range of floats.
func product(a, b float64) wide {
	p := float64(a * b)
	a1, a2 := halves(a)
	b1, b2 := halves(b)
	return wide{p, float64(a1*b1) - p + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)}
}

func (x wide) neg() wide { return wide{-x.hi, -x.lo} }

// scale multiplies by a power of two.
func (x wide) scale(factor float64) wide { return wide{float64(x.hi * factor), float64(x.lo * factor)} }

func (x wide) add(y wide) wide {
	high := sum(x.hi, y.hi)
	low := sum(x.lo, y.lo)
	high = sum(high.hi, high.lo+low.hi)
	return sum(high.hi, high.lo+low.lo)
}

func (x wide) sub(y wide) wide { return x.add(y.neg()) }

func (x wide) mul(y wide) wide {
	p := product(x.hi, y.hi)
	return sum(p.hi, p.lo+(float64(x.hi*y.lo)+float64(x.lo*y.hi)))
}

func (x wide) div(y wide) wide {
	first := float64(x.hi / y.hi)
	return sum(first, float64(x.sub(y.mul(wide{hi: first})).hi/y.hi))
}

func (x wide) sqrt() wide {
	root := math.Sqrt(x.hi)
	if root == 0 {
		return wide{}
	}
	return sum(root, float64(x.sub(product(root, root)).hi/(root+root)))
}

// series is the coefficients of a power series, from the constant term up.
type series []wide

// at evaluates the series. The later terms are so small that floats are enough for them.
func (s series) at(x wide) wide {
	const wideTerms = 7
	tail := 0.0
	for i := len(s) - 1; i >= wideTerms; i-- {
		tail = float64(tail*x.hi) + s[i].hi
	}
	total := wide{hi: tail}
	for i := wideTerms - 1; i >= 0; i-- {
		total = total.mul(x).add(s[i])
	}
	return total
}

// inverseFactorials returns 1/first!, 1/(first+stride)! and so on.
func inverseFactorials(first, stride, count int) series {
	var s series
	for n, term := 0, one; len(s) < count; n++ {
		if n >= first && (n-first)%stride == 0 {
			s = append(s, term)
		}
		term = term.div(wide{hi: float64(n + 1)})
	}
	return s
}

var (
	expSeries  = inverseFactorials(0, 1, 20) // e^x
	evenSeries = inverseFactorials(0, 2, 13) // cosh(x) at x², and cos(x) at -x²
	oddSeries  = inverseFactorials(1, 2, 13) // sinh(x)/x at x², and sin(x)/x at -x²

	// inverseOdds is atanh(x)/x at x², and atan(x)/x at -x².
	inverseOdds = func() (s series) {
		for n := 1.0; n < 36; n += 2 {
			s = append(s, one.div(wide{hi: n}))
		}
		return s
	}()
)
