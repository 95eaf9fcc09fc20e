package httpapi_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestAMistakeIsNamedAlikeWhereverItsBatchIsSent(t *testing.T) {
	t.Parallel()
	s := startVault(t)
	const before = "# a note\n\n{\"type\": \"inspect\"}\n"
	for _, mistake := range []string{
		"{\n\"type\": \"move\",\n\"actor\": \"ada\",\n\"att\": [1, 2]\n}",
		"{\"type\": \"move\", \"actor\": \"ada\", \"at\": [\n1,\n\"2\"\n]}",
		"{\n# which?\n\"type\": \"mvoe\"}",
		"{\"type\": \"tick\",\n\"repeat\": 0}",
		"{\"type\": \"tick\",\n\"request_id\": 1,\n\"Request_ID\": 2}",
		"{\"type\": \"leave\"}",
		"{\"type\": \"tik\"}\n{\"type\":",
		"{\"type\": \"tick\"\n{\"type\": \"tick\"}",
	} {
		local := testkit.Run(before+mistake, "run --quiet --pack "+vault+" -")
		require.Equal(t, 2, local.Status, mistake)
		_, want, placed := strings.Cut(strings.TrimSpace(local.Stderr), "<stdin>:")
		require.True(t, placed, local.Stderr)

		answer := s.As(operator, post, before+mistake)
		require.Equal(t, http.StatusBadRequest, answer.Status)
		assert.Equal(t, "line "+want, servertest.Decode[struct{ Error string }](t, answer.Body).Error)
		command(s, before+mistake, "run --quiet -").Refused(t, "<stdin>:"+want)
	}
}

func TestARequestIDCountsOnceInALocalRunAsOnAServer(t *testing.T) {
	t.Parallel()
	const batch = `{"type": "join", "actor": "bob", "request_id": "j"}
		{"type": "tick", "repeat": 2, "request_id": 7}
		{"type": "tick", "request_id": "7"}
		{"type": "leave", "actor": "bob", "request_id": "j"}
		{"type": "tick"}`
	local := testkit.Run(batch, "run --pack "+vault+" -").OK(t)
	assert.Contains(t, local, "the world is at tick 3")
	assert.Equal(t, command(startVault(t), batch, "run --json -").OK(t), testkit.Run(batch, "run --json --pack "+vault+" -").OK(t))
}
