package portable_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/scripting/internal/portable"
)

func binary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

var functions = []struct {
	name      string
	ours, std func(x, y float64) float64
}{
	{"exp", binary(portable.Exp), binary(math.Exp)},
	{"log", binary(portable.Log), binary(math.Log)},
	{"log10", binary(portable.Log10), binary(math.Log10)},
	{"sin", binary(portable.Sin), binary(math.Sin)},
	{"cos", binary(portable.Cos), binary(math.Cos)},
	{"tan", binary(portable.Tan), binary(math.Tan)},
	{"asin", binary(portable.Asin), binary(math.Asin)},
	{"acos", binary(portable.Acos), binary(math.Acos)},
	{"atan", binary(portable.Atan), binary(math.Atan)},
	{"sinh", binary(portable.Sinh), binary(math.Sinh)},
	{"cosh", binary(portable.Cosh), binary(math.Cosh)},
	{"tanh", binary(portable.Tanh), binary(math.Tanh)},
	{"atan2", portable.Atan2, math.Atan2},
	{"pow", portable.Pow, math.Pow},
}

// samples returns awkward values, and random ones that are made without rounding.
func samples() []float64 {
	values := []float64{0, math.Copysign(0, -1), 1, -1, 2, -3, 0.5, 100, 1e-200, 1e300, -1e22, math.Inf(1), math.Inf(-1), math.NaN()}
	random := rand.NewPCG(1, 2)
	for range 100 {
		values = append(values, math.Ldexp(float64(int64(random.Uint64())>>11), int(random.Uint64()%16)-60))
	}
	return values
}

func TestFunctionsAreCloseToGos(t *testing.T) {
	values := samples()
	for _, f := range functions {
		for _, x := range values {
			for _, y := range values {
				got, want := f.ours(x, y), f.std(x, y)
				if f.name == "atan2" && y < 0 && x/y == 0 {
					want = math.Copysign(want, x) // Go loses the sign when the slope underflows
				}
				near := got == want || math.Abs(got-want) <= 1e-12*math.Abs(want)+1e-320 && !math.IsInf(want, 0)
				if !near && (!math.IsNaN(got) || !math.IsNaN(want)) {
					t.Fatalf("%s(%v, %v) = %v, want about %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

// A processor or a change that alters any bit would break the replay of saved worlds.
func TestResultsArePinned(t *testing.T) {
	digest, values := sha256.New(), samples()
	for _, f := range functions {
		for i, x := range values {
			fmt.Fprintf(digest, "%x ", f.ours(x, values[(i*7+3)%len(values)]))
		}
	}
	assert.Equal(t, "3254ea47fd1c1188", fmt.Sprintf("%x", digest.Sum(nil)[:8]))
}

func TestExactResultsAreExact(t *testing.T) {
	for n := -22; n <= 22; n++ {
		power, err := strconv.ParseFloat(fmt.Sprint("1e", n), 64)
		require.NoError(t, err)
		assert.Equal(t, power, portable.Pow(10, float64(n)))
		assert.Equal(t, float64(n), portable.Log10(power))
	}
	for n := -1074; n <= 1023; n++ {
		require.Equal(t, math.Ldexp(1, n), portable.Pow(2, float64(n)))
	}
	assert.Equal(t, 27.0, portable.Pow(9, 1.5))
	assert.Equal(t, math.E, portable.Exp(1))
	assert.Equal(t, math.Pi, portable.Acos(-1))
	assert.Equal(t, math.Pi/4, portable.Atan(1))
}

func TestIntegerSaturates(t *testing.T) {
	for x, want := range map[float64]int64{-2.9: -2, 1e300: math.MaxInt64, math.Inf(-1): math.MinInt64, math.NaN(): 0} {
		assert.Equal(t, want, portable.Integer(x))
	}
}

func TestNumbersAsText(t *testing.T) {
	for text, x := range map[string]float64{
		"0": 0, "-0": math.Copysign(0, -1), "99999999999999": 1e14 - 1, "1e+14": 1e14, "0.33333333333333": 1.0 / 3, "1e-05": 1e-5, "nan": -math.NaN(),
	} {
		assert.Equal(t, text, string(portable.AppendNumber(nil, x)))
	}
	for text, want := range map[string]float64{"010": 10, "\t1e3\n": 1000, "-0x1F": -31, ".5": 0.5, "5.": 5, "1e999": math.Inf(1)} {
		got, ok := portable.ParseNumber(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", ".", "1e", "0x", "0x1_0", "0b1", "inf", "nan", "1 2", "--1"} {
		_, ok := portable.ParseNumber(text)
		assert.False(t, ok, text)
	}
}

// FuzzParseNumber checks that whatever is read as a number survives being written.
func FuzzParseNumber(f *testing.F) {
	f.Add(" -0x1.8p3 ")
	f.Add("12.5e-7")
	f.Fuzz(func(t *testing.T, text string) {
		x, ok := portable.ParseNumber(text)
		if !ok || math.IsInf(x, 0) {
			return
		}
		again, ok := portable.ParseNumber(string(portable.AppendNumber(nil, x)))
		require.True(t, ok)
		require.InDelta(t, x, again, math.Abs(x)*1e-13)
	})
}
