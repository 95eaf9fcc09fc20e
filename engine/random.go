package engine

import (
	"math"
)

// Random draws a number in [0, 1) from the world's generator, which is SplitMix64.
func (tx *Tx) Random() float64 { return tx.world.draw() }

func (w *WorldState) draw() float64 {
	w.random += 0x9e3779b97f4a7c15
	z := w.random
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return math.Ldexp(float64((z^z>>31)>>11), -53)
}
