package portable

import "math"

// Gradient noise is 0 at the corners of its grid, so the grid is shifted off the whole coordinates.
const (
	gridShiftX = 0.375
	gridShiftY = 0.6875
)

// gradients are sixteen directions, evenly spread, of length 1.
var gradients = func() (all [16][2]float64) {
	quarter := [4][2]float64{{1, 0}, {0.9238795325112867, 0.3826834323650898}, {math.Sqrt2 / 2, math.Sqrt2 / 2}, {0.3826834323650898, 0.9238795325112867}}
	for i, g := range quarter {
		all[i] = g
		all[i+4] = [2]float64{-g[1], g[0]}
		all[i+8] = [2]float64{-g[0], -g[1]}
		all[i+12] = [2]float64{g[1], -g[0]}
	}
	return all
}()

// Noise is Perlin's gradient noise, from -1 to 1, with about one feature to a unit. Worlds are made from it,
// so its results must never change. x and y must be within 2^53 of 0.
//
// Each product is converted to float64, which keeps a compiler from fusing it with a sum.
func Noise(x, y, seed float64) float64 {
	column, dx := splitCell(x + gridShiftX)
	row, dy := splitCell(y + gridShiftY)
	key := scramble(math.Float64bits(seed + 0)) // -0 + 0 is 0
	slope := func(right, down int64) float64 {
		g := gradients[scramble(scramble(key+uint64(column+right))+uint64(row+down))>>60]
		return float64(g[0]*(dx-float64(right))) + float64(g[1]*(dy-float64(down)))
	}
	top := blend(slope(0, 0), slope(1, 0), dx)
	bottom := blend(slope(0, 1), slope(1, 1), dx)
	return max(-1, min(float64(blend(top, bottom, dy)*math.Sqrt2), 1)) + 0
}

func splitCell(x float64) (cell int64, within float64) {
	floor := math.Floor(x)
	return int64(floor), x - floor
}

// blend goes from a to b as t goes from 0 to 1, along 6t⁵ - 15t⁴ + 10t³.
func blend(a, b, t float64) float64 {
	weight := float64(t * t * t * (float64(t*(float64(t*6)-15)) + 10))
	return a + float64(weight*(b-a))
}

// scramble is one step of SplitMix64.
func scramble(n uint64) uint64 {
	n += 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}
