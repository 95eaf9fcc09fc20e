package testkit

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/packs/expect"
)

// An Outcome is what came of one run of the program.
type Outcome struct {
	Status         int
	Stdout, Stderr string
}

// Run runs the program in this process. The command line is split at spaces.
func Run(stdin, commandLine string) Outcome {
	var stdout, stderr strings.Builder
	status := cli.Run(strings.Fields(commandLine), strings.NewReader(stdin), &stdout, &stderr)
	return Outcome{status, stdout.String(), stderr.String()}
}

// OK requires status 0, and returns the standard output.
func (o Outcome) OK(t testing.TB) string {
	t.Helper()
	require.Zero(t, o.Status, "%s%s", o.Stdout, o.Stderr)
	return o.Stdout
}

// Refused asserts status 2, with each of the parts on standard error.
func (o Outcome) Refused(t testing.TB, parts ...string) {
	t.Helper()
	assert.Equal(t, 2, o.Status, "%q: %s", parts, o.Stderr)
	for _, part := range parts {
		assert.Contains(t, o.Stderr, part)
	}
}

// Objects requires status 0, and returns the JSON object on each line of the standard output.
func (o Outcome) Objects(t testing.TB) (objects []engine.Table) {
	t.Helper()
	for line := range strings.Lines(o.OK(t)) {
		objects = append(objects, Object(t, line))
	}
	return objects
}

// Prints requires status 0 and one JSON object for each wanted, which it matches as [expect.Within] does.
func (o Outcome) Prints(t testing.TB, want ...string) {
	t.Helper()
	got := o.Objects(t)
	require.Len(t, got, len(want), o.Stdout)
	for i := range want {
		mismatch := expect.Within(Object(t, want[i]), got[i])
		assert.Nil(t, mismatch, "%v in %v", mismatch, got[i])
	}
}

// Object parses a JSON object.
func Object(t testing.TB, text string) engine.Table {
	t.Helper()
	value, err := engine.ParseJSON([]byte(text))
	require.NoError(t, err, text)
	require.IsType(t, engine.Table{}, value)
	return value.(engine.Table)
}

// Envelope parses a request.
func Envelope(t testing.TB, text string) *engine.Envelope {
	t.Helper()
	envelope, err := engine.EnvelopeOf(Object(t, text))
	require.NoError(t, err)
	return envelope
}
