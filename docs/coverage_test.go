package docs_test

import (
	"path/filepath"
	"regexp"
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

func TestEveryLuaNameHasAnExample(t *testing.T) {
	pack := writePack(t, `
		for name in pairs(sandbox) do print("sandbox." .. name) end
		sandbox.on("create", function(ctx) for name in pairs(ctx) do print("ctx." .. name) end end)`)
	var examples strings.Builder
	for _, b := range readPage(t, "scripting.md").blocks {
		if b.language == "lua" {
			examples.WriteString(b.text)
		}
	}
	printed := sandboxctl(t, "check", pack)
	for _, table := range []string{"sandbox", "ctx"} {
		for _, name := range findAll(t, `(?m): (`+table+`\.\w+)$`, printed) {
			assertMentions(t, examples.String(), name)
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
	prose := readPage(t, "commands.md").prose
	section := func(title string) string {
		_, rest, found := strings.Cut(prose, "\n## "+title+"\n")
		assert.True(t, found, "there is no section %q", title)
		body, _, _ := strings.Cut(rest, "\n## ")
		return body
	}
	_, list, _ := strings.Cut(sandboxctl(t, "--help"), "Commands:")
	for _, command := range findAll(t, `(?m)^  (\w+)  `, list) {
		if command == "help" {
			continue
		}
		text := section("Shared flags") + section(command)
		for _, flag := range findAll(t, `(?m)^ +(?:-\w, )?(--[\w-]+)`, sandboxctl(t, command, "--help")) {
			assertMentions(t, text, flag)
		}
	}
}

func TestLinksResolve(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, path := range pagePaths(t) {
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
