package httpapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
)

func TestSettingsForNewWorldsOutlastARestart(t *testing.T) {
	s := servertest.Start(t, "--tick-rate", "0", "--set", "fair_play=true")
	s.OK("POST /v1/worlds", `{"name": "second", "game": "base"}`)
	s.Stop()
	assert.Contains(t, s.Log(), "fair_play measures the pace in ticks, and the tick rate is 0")
	assert.NotContains(t, s.Log(), "--set is only")
	s.Start("--set", "fair_play=false")
	for _, world := range []string{"main", "second"} {
		assert.Contains(t, s.OK("GET /v1/worlds/"+world+"/content", "").Body, `"fair_play":true`)
	}
	s.Stop()
	assert.Contains(t, s.Log(), "--set is only for new worlds, and in this stored one fair_play is true")
}
