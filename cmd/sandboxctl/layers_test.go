package main_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/sandboxctl/sandboxctl/"

// imports returns what each package's own source imports, by its path in the module.
func imports(t *testing.T) map[string][]string {
	byPackage := map[string][]string{}
	require.NoError(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "../../")
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			byPackage[name] = append(byPackage[name], strings.TrimPrefix(imported, module))
		}
		return nil
	}))
	return byPackage
}

func TestTheEngineHasNoIOClockOrLua(t *testing.T) {
	all := imports(t)
	own := []string{"engine"}
	for i := 0; i < len(own); i++ {
		require.NotEmpty(t, all[own[i]], own[i])
		for _, imported := range all[own[i]] {
			if all[imported] != nil && !slices.Contains(own, imported) {
				own = append(own, imported)
			}
			root, _, _ := strings.Cut(imported, "/")
			assert.NotContains(t, []string{"os", "net", "time", "log", "syscall", "unsafe", "scripting"}, root, "%s imports %s", own[i], imported)
			assert.NotContains(t, imported, "rand", own[i])
		}
	}
}

func TestOnlyScriptingKnowsLua(t *testing.T) {
	var users []string
	for name, imported := range imports(t) {
		if slices.ContainsFunc(imported, func(path string) bool { return strings.Contains(path, "gopher-lua") }) {
			users = append(users, name)
			assert.True(t, strings.HasPrefix(name, "scripting"), "%s imports Lua", name)
		}
	}
	assert.Contains(t, users, "scripting")
}
