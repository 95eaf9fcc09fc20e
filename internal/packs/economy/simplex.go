package economy

import (
	"maps"
	"math/big"
	"slices"
)

// Work is counted, never timed, in units of about one look into a map.
const (
	maxWork    = 50_000_000
	vertexWork = 20
	entryWork  = 40 // of a product and a sum, for each word of their operands
)

// A row is a sparse vector of exact numbers. It holds no zeros.
type row map[int]*big.Rat

func (r row) add(column int, n *big.Rat) {
	sum := new(big.Rat).Set(n)
	if old := r[column]; old != nil {
		sum.Add(sum, old)
	}
	if sum.Sign() == 0 {
		delete(r, column)
	} else {
		r[column] = sum
	}
}

// addRow adds a multiple of another row, and returns the work that it took.
func (r row) addRow(other row, times *big.Rat) (work int) {
	product := new(big.Rat)
	for column, n := range other {
		r.add(column, product.Mul(n, times))
		words := len(product.Num().Bits()) + len(product.Denom().Bits())
		work += entryWork * words * (1 + words/64) / 2
	}
	return work
}

// A loop is how often to do each of some conversions, so that no good is used up and some is gained.
type loop map[*conversion]*big.Rat

// A search has a budget of work. Once that is below zero it finds no more loops.
type search struct{ work int }

// minimalLoop returns a loop that needs each of its recipes and blocks, as far as the budget lets that be checked, or nil.
func (s *search) minimalLoop(conversions []*conversion) loop {
	best := s.anyLoop(conversions)
	// A loop often spends its gain on further conversions.
	for _, c := range slices.Backward(conversions) {
		if best[c] == nil || c.usesTag() || s.work < 0 {
			continue
		}
		s.work -= len(conversions)
		others := slices.DeleteFunc(without(conversions, c), func(other *conversion) bool { return best[other] == nil && !other.usesTag() })
		for _, group := range s.circles(others) {
			if smaller := s.anyLoop(group); smaller != nil {
				best = smaller
				break
			}
		}
	}
	return best
}

// An equation gives a basic variable as a sum of multiples of the others. Variables are numbered: first how often
// each conversion is done, and then how much is gained of each good.
type equation struct {
	variable int
	terms    row
}

// anyLoop maximises the total gain, with no variable below zero, by the simplex method. Doing nothing is allowed, and
// any loop can be doubled. So the maximum is either 0 or unbounded, and the direction without a bound is a loop.
// Every pivot is degenerate, and Bland's rule keeps them from going round in circles.
func (s *search) anyLoop(conversions []*conversion) loop {
	if s.work < 0 {
		return nil
	}
	equations, total := s.equationsOf(conversions)
	for s.work >= 0 {
		s.work -= len(total) + 2*len(equations)
		entering, improves := firstPositive(total)
		if !improves {
			return nil
		}
		var leaving *equation
		for _, e := range equations {
			n := e.terms[entering]
			if n != nil && n.Sign() < 0 && (leaving == nil || e.variable < leaving.variable) {
				leaving = e
			}
		}
		if leaving == nil {
			return direction(conversions, equations, entering)
		}
		s.solveFor(leaving, entering)
		s.substitute(total, leaving)
		for _, e := range equations {
			s.substitute(e.terms, leaving)
		}
	}
	return nil
}

func (s *search) equationsOf(conversions []*conversion) (equations []*equation, total row) {
	total = row{}
	gains := map[int]row{}
	for i, c := range conversions {
		s.work -= entryWork * len(c.net)
		for number, change := range c.net {
			if gains[number] == nil {
				gains[number] = row{}
			}
			gains[number][i] = change
			total.add(i, change)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(gains)) {
		equations = append(equations, &equation{len(conversions) + number, gains[number]})
	}
	return equations, total
}

func firstPositive(r row) (first int, found bool) {
	for column, n := range r {
		if n.Sign() > 0 && (!found || column < first) {
			first = column
			found = true
		}
	}
	return first, found
}

// solveFor turns an equation round, so that it gives one of the variables in its terms.
func (s *search) solveFor(e *equation, variable int) {
	inverse := new(big.Rat).Inv(e.terms[variable])
	delete(e.terms, variable)
	solved := row{e.variable: inverse}
	s.work -= solved.addRow(e.terms, new(big.Rat).Neg(inverse))
	*e = equation{variable, solved}
}

// substitute replaces an equation's variable in a row.
func (s *search) substitute(r row, e *equation) {
	if times := r[e.variable]; times != nil && s.work >= 0 {
		delete(r, e.variable)
		s.work -= r.addRow(e.terms, times)
	}
}

// direction returns how the conversions grow with a variable that nothing bounds.
func direction(conversions []*conversion, equations []*equation, free int) loop {
	l := loop{}
	if free < len(conversions) {
		l[conversions[free]] = big.NewRat(1, 1)
	}
	for _, e := range equations {
		if times := e.terms[free]; times != nil && e.variable < len(conversions) {
			l[conversions[e.variable]] = times
		}
	}
	return l
}
