package main_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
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
	require.NoError(t, filepath.WalkDir("../..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"testdata", "node_modules"}, entry.Name()) {
			return filepath.SkipDir
		}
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

// rowsOf returns the rows of the table in a section of the architecture page, without its heading.
func rowsOf(t *testing.T, title string) []string {
	page, err := os.ReadFile("../../docs/architecture.md")
	require.NoError(t, err)
	_, rest, found := strings.Cut(string(page), "\n## "+title+"\n")
	require.True(t, found, title)
	section, _, _ := strings.Cut(rest, "\n## ")
	return regexp.MustCompile(`(?m)^\|.*$`).FindAllString(section, -1)[2:]
}

func TestImportsFollowTheArchitecturePage(t *testing.T) {
	all := imports(t)
	depths := map[string]int{}
	for depth, row := range rowsOf(t, "Packages") {
		for _, quoted := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(strings.Split(row, "|")[1], -1) {
			folder, withInner := strings.CutSuffix(quoted[1], "/...")
			assert.DirExists(t, "../../"+folder)
			for name := range all {
				_, placed := depths[name]
				if name == folder || (withInner && !placed && strings.HasPrefix(name, folder+"/")) {
					depths[name] = depth
				}
			}
		}
	}
	for name, imported := range all {
		assert.Contains(t, depths, name, "the page has no row for it")
		for _, other := range imported {
			if depth, ours := depths[other]; ours {
				assert.LessOrEqual(t, depths[name], depth, "%s imports %s", name, other)
			}
		}
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	folders, err := os.ReadDir("../../internal")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(folders), 12)
}

func TestTheFunctionsOfAServedRequestExist(t *testing.T) {
	rows := rowsOf(t, "One request, from socket to commit")
	assert.LessOrEqual(t, len(rows), 10)
	for _, row := range rows {
		link := regexp.MustCompile("\\[`(\\w+)\\.(\\w+)`\\]\\((.*?)\\)").FindStringSubmatch(row)
		require.NotNil(t, link, row)
		source, err := os.ReadFile("../../docs/" + link[3])
		require.NoError(t, err)
		declaration := regexp.MustCompile(`func \(\w+ \*?` + link[1] + `\) ` + link[2] + `\(`)
		assert.True(t, declaration.Match(source), "%s has no %s.%s", link[3], link[1], link[2])
	}
}
