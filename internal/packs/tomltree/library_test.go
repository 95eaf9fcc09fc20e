package tomltree_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/BurntSushi/toml"
	strict "github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/tomltree"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

var ownProblem = regexp.MustCompile(`defined twice|limit|cannot read this value`)

// libraryFault matches what BurntSushi/toml may misread: an empty key, or a leap second.
var libraryFault = regexp.MustCompile(`(""|'')\s*[.=\]]|:60`)

// requireSame compares a tree with what the library decoded from the whole file.
func requireSame(t *testing.T, want any, got *diag.Node, lines int) {
	require.NotNil(t, got)
	require.True(t, !got.Broken && got.Pos.Line >= 1 && got.Pos.Line <= lines)
	switch want := want.(type) {
	case map[string]any:
		require.Len(t, got.Fields, len(want))
		for key, value := range want {
			requireSame(t, value, got.Get(key), lines)
		}
	case []map[string]any:
		requireSameItems(t, want, got, lines)
	case []any:
		requireSameItems(t, want, got, lines)
	case time.Time:
		require.Equal(t, diag.Time, got.Kind)
	default:
		value := map[diag.Kind]any{diag.Bool: got.Bool, diag.Int: got.Int, diag.Float: got.Float, diag.String: got.Text}[got.Kind]
		require.Equal(t, fmt.Sprintf("%T %[1]v", want), fmt.Sprintf("%T %[1]v", value))
	}
}

func requireSameItems[T any](t *testing.T, want []T, got *diag.Node, lines int) {
	require.Len(t, got.Items, len(want))
	for i, item := range want {
		requireSame(t, item, got.Items[i], lines)
	}
}

func requireAgreement(t *testing.T, text string) {
	root, problems := tomltree.Parse("f", text)
	lines := 1 + strings.Count(text, "\n") + strings.Count(text, "\r")
	own := false
	for _, problem := range problems {
		require.True(t, problem.Pos.Line >= 1 && problem.Pos.Line <= lines, "%q: %v", text, problem)
		require.Equal(t, textfile.Printable(problem.Message), problem.Message)
		own = own || ownProblem.MatchString(problem.Message)
	}
	text, err := textfile.Decode([]byte(text))
	if own || err != nil || libraryFault.MatchString(text) {
		return
	}
	var want any
	_, err = toml.Decode(text, &want)
	require.Equal(t, err != nil, problems.HasErrors(), "%q: %v, %v", text, err, problems)
	if err == nil {
		requireSame(t, want, root, lines)
	}
}

func TestRandomStatementsAgreeWithTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	forms := []string{"[K]", "[[K]]", "K = 1", "K = []", "K = {K = 'x', K = [2]}", "K = [{K = 1}, {K = {}}]"}
	key := func(string) string { return []string{"a", "b", "c", "a.b", "a.c", "b.a", "a.b.c"}[rng.IntN(7)] }
	placeholder := regexp.MustCompile("K")
	for range 5000 {
		var text string
		for range 1 + rng.IntN(5) {
			text += placeholder.ReplaceAllStringFunc(forms[rng.IntN(len(forms))], key) + "\n"
		}
		requireAgreement(t, text)
	}
}

func TestRandomValuesAgreeWithTheLibrary(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	tokens := strings.Split("[|]|{|}|,|=|.|-|+|_| |\n|\r|\t|\x7f|\\|#|\"|'|\"\"|'é'|k=|0|1|e|true|9223372036854775807|\ufffd", "|")
	for range 5000 {
		text := []string{"", "a=", "a=[", "a={k="}[rng.IntN(4)]
		for range 1 + rng.IntN(5) {
			text += tokens[rng.IntN(len(tokens))]
		}
		requireAgreement(t, text+[]string{"", "]", "}"}[rng.IntN(3)])
	}
}

func TestARepeatedKeyIsFoundInATableOfAnySize(t *testing.T) {
	for size := 1; size < 20; size++ {
		for repeated := range size {
			_, problems := tomltree.Parse("f", numbered("k%d = 1\n", size)+fmt.Sprintf("k%d = 2\n", repeated))
			require.EqualError(t, problems, fmt.Sprintf(`f:%d: "k%d" is defined twice: first at f:%d`, size+1, repeated, repeated+1))
		}
	}
}

// numbers returns the whole numbers in a tree.
func numbers(n *diag.Node) (all []int64) {
	if n.Kind == diag.Int {
		return []int64{n.Int}
	}
	for _, item := range n.Items {
		all = append(all, numbers(item)...)
	}
	for _, field := range n.Fields {
		all = append(all, numbers(field.Value)...)
	}
	return all
}

// BurntSushi/toml accepts some files that are not TOML, and may drop a value of theirs. go-toml is strict.
func TestNoValueIsLostAndNoValidFileIsRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	forms := []string{"[K]", "[[K]]", "K = N", "K = [N]", "K = []", "K = {}", "K = {K = N, K = [N]}", "K = [{K = N}, {K = {K = N}}]"}
	placeholder := regexp.MustCompile("[KN]")
	for range 5000 {
		var written []int64
		fill := func(letter string) string {
			if letter == "K" {
				return []string{"a", "b", "c", "a.b", "a.c", "b.a", "a.b.c", `""`, `a.''`, `"".""`}[rng.IntN(10)]
			}
			written = append(written, int64(len(written)))
			return fmt.Sprint(len(written) - 1)
		}
		var text string
		for range 1 + rng.IntN(5) {
			text += placeholder.ReplaceAllStringFunc(forms[rng.IntN(len(forms))], fill) + "\n"
		}
		root, problems := tomltree.Parse("f", text)
		if len(problems) == 0 {
			require.ElementsMatch(t, written, numbers(root), text)
		} else if _, err := toml.Decode(text, new(any)); err == nil {
			require.Error(t, strict.Unmarshal([]byte(text), new(any)), "%s%v", text, problems)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("# plain\n[a.'b c']\nk = [1, -0.5, {x = true, \"y\" = 'é'}, ] # end\n[[d]]\ne = {\n f.g = \"\",\n}\n")
	for text := range slips {
		f.Add(text)
	}
	f.Fuzz(requireAgreement)
}

func BenchmarkParse(b *testing.B) {
	text := numbered("[item_%d]\nkind = \"weapon\"\nname = \"An item\"\ndamage = 12\ninputs = { wood = 2 }\n\n", 5000)
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"library", func() { _, _ = toml.Decode(text, new(any)) }},
		{"tomltree", func() { _, _ = tomltree.Parse("f", text) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				c.run()
			}
		})
	}
}
