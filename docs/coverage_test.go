package docs_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
)

// findAll returns the first group of every match, of which there must be one.
func findAll(t *testing.T, pattern, text string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	require.NotEmpty(t, found, "nothing matches %s in %s", pattern, text)
	return found
}

func assertMentions(t *testing.T, text, name string) {
	t.Helper()
	assert.True(t, regexp.MustCompile(regexp.QuoteMeta(name)+`(?:$|[^\w-])`).MatchString(text), "%s is missing", name)
}

// section returns the text under one of a page's second-level headings.
func (p page) section(t *testing.T, title string) string {
	t.Helper()
	_, rest, found := strings.Cut(p.prose, "\n## "+title+"\n")
	assert.True(t, found, "%s has no section %q", p.path, title)
	body, _, _ := strings.Cut(rest, "\n## ")
	return body
}

// luaNames returns what a running script finds in sandbox or ctx, such as "ctx.give".
func luaNames(t *testing.T, table string) []string {
	t.Helper()
	pack := writePack(t, `
		for name in pairs(sandbox) do print("sandbox." .. name) end
		sandbox.on("create", function(ctx) for name in pairs(ctx) do print("ctx." .. name) end end)`)
	return findAll(t, `(?m): (`+table+`\.\w+)$`, sandboxctl(t, "check", pack))
}

func TestEveryLuaNameHasAnExample(t *testing.T) {
	var examples strings.Builder
	for _, path := range []string{"scripting.md", "things.md", "together.md", "screens.md"} {
		for _, b := range readPage(t, path).blocks {
			if b.language == "lua" {
				examples.WriteString(b.text)
			}
		}
	}
	for _, name := range slices.Concat(luaNames(t, "sandbox"), luaNames(t, "ctx")) {
		assertMentions(t, examples.String(), name)
	}
}

func TestTheIndexOfCtxIsExact(t *testing.T) {
	index := readPage(t, "scripting.md").section(t, "Index of ctx")
	assert.ElementsMatch(t, luaNames(t, "ctx"), findAll(t, "`(ctx\\.\\w+)`", index))
}

// The hooks are taken from the typings that "sandboxctl new" writes: a hook is a parameter of a sandbox function,
// or a field of a definition, whose type is a function.
func TestTheIndexOfHooksIsExact(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "demo")
	sandboxctl(t, "new", dir)
	data, err := os.ReadFile(filepath.Join(dir, ".sandboxctl", "sandbox.lua"))
	require.NoError(t, err)
	typings := string(data)
	functionType := `(?:fun\(|(?:` + strings.Join(findAll(t, `(?m)^---@alias (\S+) fun\(`, typings), "|") + `)\b)`
	field := regexp.MustCompile(`(?m)^---@field (\w+)\?? ` + functionType)

	want := map[string][]string{}
	for _, call := range findAll(t, `(?m)^---@field (\w+) fun\([^)]*: `+functionType, typings) {
		want[call] = nil
	}
	for _, class := range regexp.MustCompile(`(?m)^---@class sandbox\.(\w+)Def\b.*\n(?:---.*\n)*`).FindAllStringSubmatch(typings, -1) {
		call := strings.ToLower(class[1])
		for _, hook := range field.FindAllStringSubmatch(class[0], -1) {
			want[call] = append(want[call], hook[1])
		}
	}

	index := readPage(t, "scripting.md").section(t, "Index of hooks")
	require.ElementsMatch(t, slices.Collect(maps.Keys(want)), findAll(t, "(?m)^\\| \\[`sandbox\\.(\\w+)`", index))
	for call, hooks := range want {
		if hooks != nil {
			cell := findAll(t, "`sandbox\\."+call+"`[^|]*\\|([^|]*)", index)[0]
			assert.ElementsMatch(t, hooks, findAll(t, "`(\\w+)`", cell), "the hooks of sandbox.%s", call)
		}
	}
}

func TestEveryRequestAndSettingHasARow(t *testing.T) {
	rules, err := engine.NewGameRules(engine.Content{})
	require.NoError(t, err)
	requests, content := readPage(t, "requests.md").prose, readPage(t, "content.md").prose
	for _, name := range rules.RequestTypes() {
		assertMentions(t, requests, "\n| `"+name+"`")
	}
	for name := range engine.DefaultSettings().All() {
		assertMentions(t, content, "`"+string(name.(engine.String))+"`")
	}
}

func TestEveryCommandAndFlagIsDescribed(t *testing.T) {
	commands := readPage(t, "commands.md")
	_, list, _ := strings.Cut(sandboxctl(t, "--help"), "Commands:")
	for _, command := range findAll(t, `(?m)^  (\w+)  `, list) {
		if command == "help" {
			continue
		}
		text := commands.section(t, "Shared flags") + commands.section(t, command)
		for _, flag := range findAll(t, `(?m)^ +(?:-\w, )?(--[\w-]+)`, sandboxctl(t, command, "--help")) {
			assertMentions(t, text, flag)
		}
	}
}

// packPagePaths lists the pages of the built-in games and their packs, whose blocks are not run.
func packPagePaths(t *testing.T) []string {
	t.Helper()
	var paths []string
	for _, folder := range []string{"../content", "../games/*", "../games/*/packs/*"} {
		found, err := filepath.Glob(folder + "/README.md")
		require.NoError(t, err)
		require.NotEmpty(t, found, "%s has no README", folder)
		paths = append(paths, found...)
	}
	return paths
}

func TestLinksResolve(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, path := range slices.Concat(pagePaths(t), packPagePaths(t)) {
		for _, match := range link.FindAllStringSubmatch(readPage(t, path).prose, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			found, _ := filepath.Glob(target)
			if !assert.NotEmpty(t, found, "%s links to %s", path, target) || match[2] == "" {
				continue
			}
			var anchors []string
			for _, title := range findAll(t, `(?m)^#+ (.*)$`, readPage(t, target).prose) {
				anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-"))
			}
			assert.Contains(t, anchors, match[2], "%s links to a heading of %s", path, target)
		}
	}
}
