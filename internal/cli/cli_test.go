package cli_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/cli"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

func TestHelpGoesToStandardOutput(t *testing.T) {
	for commandLine, want := range map[string]string{
		"": "Available Commands", "help": "Exit status", "--version": cli.Version,
		"help run": "Examples:", "stats -h": "--radius", "show --help": "--png", "check --help": "--pack-path",
		"completion": "powershell", "completion bash": "__start_sandboxctl", "completion zsh": "#compdef", "completion fish": "complete -c",
	} {
		got := testkit.Run("", commandLine)
		assert.Contains(t, got.OK(t), want, commandLine)
		assert.Empty(t, got.Stderr, commandLine)
	}
}

func TestCompletion(t *testing.T) {
	var stdout strings.Builder
	assert.Zero(t, cli.Run([]string{"__complete", "run", "--world", ""}, nil, &stdout, io.Discard))
	assert.Contains(t, stdout.String(), "toml\njson\n")
}

func TestMisuseIsRefused(t *testing.T) {
	enterSaved(t, joinAda)
	for commandLine, want := range map[string]string{
		"rnu":                                 "Did you mean",
		"help nope":                           `unknown command "nope"`,
		"completion nope":                     `unknown command "nope"`,
		"run":                                 "name a batch",
		"run --jsn -":                         `did you mean "--json"?`,
		"run --save= -":                       "--save is empty",
		"run --pack= -":                       "--pack is empty",
		"run --seed 1.5 -":                    "a seed is a whole number",
		"run pack":                            "pack: is a folder",
		"run --pack bsae -":                   `did you mean "base"?`,
		"check yard.toml":                     "packs are folders",
		"check --world nope.toml":             "nope.toml: ",
		"check --pack-path nope":              "nope: ",
		"stats --save nope.json":              "nope.json: ",
		"stats save.json --world yard.toml":   "give one",
		"stats save.json --player adda":       `did you mean "ada"?`,
		"stats --radius -1":                   "at least 0",
		"stats --radius nan":                  "at least 0",
		"show --area 1,2,3":                   "four whole numbers",
		"show save.json --area 50,0,1,1":      "outside the map",
		"show --json --png -":                 "give one",
		"show save.json --png ./save.json":    "would replace",
		"show save.json --json --png a/b.png": "cannot write a/b.png",
	} {
		got := testkit.Run("", commandLine)
		got.Refused(t, want)
		assert.Empty(t, got.Stdout, commandLine)
	}
	assert.Equal(t, 2, cli.Run([]string{"stats", ""}, nil, io.Discard, io.Discard))
	assert.Contains(t, testkit.Run("", "stats --save save.json"+yard).Stderr, "--save is not read")
}

func TestTheBuiltInGameRunsInAnEmptyFolder(t *testing.T) {
	testkit.Enter(t, nil)
	testkit.Run("", "check --json").Prints(t, `{"ok":true,"warnings":0,"packs":[{"name":"base"}]}`)
	testkit.Run(testkit.Run("", "example").OK(t), "run --save world.json -").OK(t)
	assert.Contains(t, testkit.Run("", "stats --save world.json").OK(t), "Materials:")
}

func TestPipedOutputHoldsNoControlCodes(t *testing.T) {
	const batch = `{"type":"join","actor":"ada","name":"a\u001b[2J\u202e\u009b"}{"type":"inspect","target":"ada"}{"type":"leave","actor":"\u001b[2J"}`
	enterSaved(t, batch)
	testkit.Write(t, testkit.Files{
		"loud/effects/a.lua": `print("\27[2J") error("\27[2J")`,
		"odd/items/a.toml":   `["\u001b[2J"]`,
	})
	for _, commandLine := range []string{
		"run --strict" + yard + "-", "stats save.json", "check loud", "check odd", "run --pack odd -", "run \x1b[2J", "--\x1b[2J",
	} {
		got := testkit.Run(batch, commandLine)
		assert.Contains(t, got.Stdout+got.Stderr, `\x1b[2J`, commandLine)
		assert.NotRegexp(t, "[\x1b\u202e\u009b]", got.Stdout+got.Stderr, commandLine)
	}
}
