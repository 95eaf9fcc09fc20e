package portable_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

func TestNoiseNeverChanges(t *testing.T) {
	sum := sha256.New()
	for i := -2000; i < 2000; i++ {
		fmt.Fprintln(sum, math.Float64bits(portable.Noise(float64(i)/7, float64(i*i)/-13, float64(i%5))))
	}
	fmt.Fprintln(sum, math.Float64bits(portable.Noise(1<<53, -1<<53, 0.5)))
	assert.Equal(t, "60a2eb7f5d5c0c87d4a7b167", fmt.Sprintf("%x", sum.Sum(nil)[:12]))
}

func TestNoiseIsSmoothAndFillsItsRangeAtWholeCoordinates(t *testing.T) {
	var least, most, sum float64
	for x := -50.0; x < 50; x++ {
		for y := -50.0; y < 50; y++ {
			value := portable.Noise(x, y, 1)
			least = min(least, value)
			most = max(most, value)
			sum += value
			require.InDelta(t, portable.Noise(x/16, y/16, 1), portable.Noise((x+1)/16, (y+1)/16, 1), 0.25)
		}
	}
	assert.InDelta(t, -0.9, least, 0.1)
	assert.InDelta(t, 0.9, most, 0.1)
	assert.InDelta(t, 0, sum/10000, 0.02)
}
