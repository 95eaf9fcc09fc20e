package meter_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/hosting/meter"
)

func TestABucketSaysHowLongToWait(t *testing.T) {
	now := time.Unix(0, 0)
	b := meter.NewBucket(2, 10)
	assert.Zero(t, b.Take(now, 9))
	assert.Equal(t, 1500*time.Millisecond, b.Take(now, 4))
	assert.Zero(t, b.Take(now.Add(1500*time.Millisecond), 4), "a refusal takes nothing")
	assert.False(t, b.IsFull(now.Add(6*time.Second)))
	assert.True(t, b.IsFull(now.Add(time.Hour)))
	assert.Zero(t, b.Take(now.Add(time.Hour), 10))
	assert.Equal(t, time.Second/2, b.Take(now.Add(time.Hour), 1), "it saves up no more than its size")
}

func TestADebtIsPaidInFull(t *testing.T) {
	now := time.Unix(0, 0)
	b := meter.NewBucket(2, 10)
	b.Owe(now, 1010)
	assert.Equal(t, 500*time.Second, b.Take(now, 0))
	assert.Equal(t, time.Second, b.Take(now.Add(500*time.Second), 2))
}
