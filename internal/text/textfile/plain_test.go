package textfile_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

func TestDecodeStringAgreesWithDecode(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	parts := []string{"a", "é", "\n", "\r", "\x00", "\x1a", "\ufeff", "\ufffd", "\xff\xfe", "\xfe\xff", "\xc3"}
	for range 3000 {
		text := ""
		for range rng.IntN(5) {
			text += parts[rng.IntN(len(parts))]
		}
		want, wantErr := textfile.Decode([]byte(text))
		got, err := textfile.DecodeString(text, 100)
		require.Equal(t, wantErr, err, "%q", text)
		require.Equal(t, want, got, "%q", text)
	}
}
