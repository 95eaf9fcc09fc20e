package portable

import "math"

// Pow returns x to the power y.
func Pow(x, y float64) float64 { return math.Pow(x, y) }
