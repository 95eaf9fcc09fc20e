package tomltree_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
)

// A long file is decoded in pieces, and long comments make every header a place to cut.
func TestALongFileReadsAsAShortOneDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	const headers = 3
	forms := []string{"[K]", " [ K ]", "[[K]]", "K = 1", "K = {K = 23:59:60}", "K = '''\n[a]\n'''", "K = [\n[1]\n]", "K = 2001-02-30"}
	keys := []string{"a", "b", "c", "d", `"\u0061"`, "a.b", "b.a", "c.a.b", `""`, `"".a`}
	key := func(string) string { return keys[rng.IntN(len(keys))] }
	placeholder := regexp.MustCompile("K")
	comment := " #" + strings.Repeat("-", 3000)
	for range 2000 {
		var short, long string
		for range 2 + rng.IntN(6) {
			form := forms[rng.IntN(headers+rng.IntN(1+len(forms)-headers))]
			statement := placeholder.ReplaceAllStringFunc(form, key)
			short += statement + " #\n"
			long += statement + comment + "\n"
		}
		want, wantProblems := tomltree.Parse("f", short)
		got, problems := tomltree.Parse("f", long)
		require.Equal(t, wantProblems, problems, short)
		require.Equal(t, want, got, short)
	}
}
