package pack_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/games"
	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
	"github.com/sandboxctl/sandboxctl/pack"
	"github.com/sandboxctl/sandboxctl/scripting"
)

func inMemory(files testkit.Files) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

func load(t *testing.T, options ...pack.Option) *pack.Packs {
	t.Helper()
	packs, err := pack.Load(options...)
	require.NoError(t, err)
	return packs
}

func newWorld(t *testing.T, packs *pack.Packs, options ...pack.WorldOption) engine.WorldState {
	t.Helper()
	world, err := packs.NewWorld(options...)
	require.NoError(t, err)
	return world
}

func newSave(t *testing.T, packs *pack.Packs, options ...pack.WorldOption) string {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, packs.WriteSave(&file, newWorld(t, packs, options...)))
	return file.String()
}

func onlyProblem(t *testing.T, err error) pack.Problem {
	t.Helper()
	var problems pack.Problems
	require.ErrorAs(t, err, &problems)
	require.Len(t, problems, 1)
	return problems[0]
}

func TestMisuseOfLoadIsNamed(t *testing.T) {
	testkit.Enter(t, testkit.Files{"file": ""})
	empty := inMemory(testkit.Files{"pack.toml": ""})
	for want, options := range map[string][]pack.Option{
		"no pack is named": {{}, pack.SearchPath(".")},
		`unknown built-in pack "bsae" (did you mean "base"?)`: {pack.Builtin("bsae")},
		"(expected one of: base, ":                            {pack.Builtin("")},
		`the file system of "mod" is nil`:                     {pack.FS("mod", nil)},
		"the name is empty":                                   {pack.FS("", empty)},
		"the path is empty":                                   {pack.Dir("")},
		"base: ":                                              {pack.Dir("base")},
		"file: is a file, but packs are folders":              {pack.Dir("file")},
		"nowhere: ":                                           {pack.Builtin("base"), pack.SearchPath("nowhere")},
		`two packs are named "mod"`:                           {pack.FS("mod", empty), pack.FS("mod", empty)},
		"or the folder that holds it to pack.SearchPath":      {pack.FS("mod", inMemory(testkit.Files{"pack.toml": "depends = ['gone']"}))},
	} {
		packs, err := pack.Load(options...)
		assert.ErrorContains(t, err, want)
		assert.Nil(t, packs, want)
	}
}

func TestDependenciesAreFoundAsByTheCommandLine(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"mods/top/pack.toml": "depends = ['base', 'beside', 'far', 'given']", "mods/beside/pack.toml": "", "shelf/far/pack.toml": "",
		"cram/pack.toml": "name = 'mine'",
	})
	given := pack.FS("given", inMemory(testkit.Files{"pack.toml": ""}))
	packs := load(t, pack.Dir("mods/top"), pack.Dir("mods/../mods/top"), pack.SearchPath("shelf"), given)
	assert.Equal(t, []string{"base", "beside", "far", "given", "top"}, packs.Names())
	assert.Equal(t, []string{"mine"}, load(t, pack.Dir("cram")).Names())
	assert.Equal(t, []string{"cram"}, load(t, pack.Builtin("cram"), pack.Builtin("cram")).Names())
}

func TestWarningsDoNotStopLoading(t *testing.T) {
	warnings := load(t, pack.FS("mod", inMemory(testkit.Files{"pack.toml": "", "itmes/a.toml": ""}))).Warnings()
	require.Len(t, warnings, 1)
	assert.Equal(t, filepath.Join("mod", "itmes")+`: warning: not read (did you mean "items"?)`, warnings[0].String())
}

func TestSavesAreThoseOfTheCommandLine(t *testing.T) {
	testkit.Enter(t, nil)
	for _, name := range append(games.Names(), "base") {
		file := name + ".json"
		testkit.Run("", "run --seed 5 --pack "+name+" --save "+file+" -").OK(t)
		want := testkit.ReadFile(t, file)
		assert.Equal(t, want, newSave(t, load(t, pack.Builtin(name)), pack.Seed(5)), name)

		packs, world, err := pack.ReadSave(strings.NewReader("\ufeff" + strings.ReplaceAll(want, "\n", "\r\n")))
		require.NoError(t, err)
		var again strings.Builder
		require.NoError(t, packs.WriteSave(&again, world))
		assert.Equal(t, want, again.String(), name)
	}
}

func TestAWorldFromAFile(t *testing.T) {
	packs := load(t, pack.Builtin("base"))
	files := inMemory(testkit.Files{"small.toml": "width = 3\nheight = 2", "seeded.toml": "width = 3\nheight = 2\nseed = 9", "bad.toml": "width = 3\nheight = 'x'"})
	world := newWorld(t, packs, pack.Seed(9), pack.WorldFile(files, "small.toml"))
	assert.Equal(t, 3, world.Width())
	assert.Equal(t, newWorld(t, packs, pack.WorldFile(files, "seeded.toml")).Hash(), world.Hash())

	_, err := packs.NewWorld(pack.WorldFile(files, "bad.toml"))
	assert.Regexp(t, "^bad.toml:2: ", onlyProblem(t, err).String())
	_, err = packs.NewWorld(pack.WorldFile(files, "gone.toml"))
	assert.Equal(t, "gone.toml", onlyProblem(t, err).File)
	_, err = packs.NewWorld(pack.WorldFile(nil, "small.toml"))
	assert.ErrorContains(t, err, "is nil")
}

func TestWriteSaveRefusesAnotherWorld(t *testing.T) {
	packs := load(t, pack.Builtin("base"))
	var file bytes.Buffer
	assert.ErrorContains(t, packs.WriteSave(&file, newWorld(t, load(t, pack.Builtin("cram")))), "runs under other packs")
	assert.ErrorContains(t, packs.WriteSave(&file, engine.WorldState{}), "zero value")
	assert.Empty(t, file.String())
}

func TestReadSave(t *testing.T) {
	version := func(number, script string) *pack.Packs {
		return load(t, pack.FS("mod", inMemory(testkit.Files{"pack.toml": "version = '" + number + "'", "scripts/main.lua": script})))
	}
	saved := newSave(t, version("1", "print('loaded')"))
	var printed []string
	_, _, err := pack.ReadSave(strings.NewReader(saved), pack.Print(func(entry scripting.LogEntry) { printed = append(printed, entry.Text) }))
	require.NoError(t, err)
	assert.Equal(t, []string{"loaded"}, printed)

	_, err = version("2", "\nsandbox.migrate('2', function() error('no') end)").ReadSave(strings.NewReader(saved))
	assert.Equal(t, pack.Problem{File: filepath.Join("mod", "scripts", "main.lua"), Line: 2, Message: "migrating the world failed: no"}, onlyProblem(t, err))
	_, _, err = pack.ReadSave(strings.NewReader(saved), pack.Builtin("base"))
	assert.ErrorContains(t, err, "a save brings its own packs")

	for want, r := range map[string]io.Reader{
		"the file is empty":           strings.NewReader(""),
		"damaged on line":             strings.NewReader(saved[:len(saved)/2]),
		"does not match its checksum": strings.NewReader(strings.Replace(saved, "loaded", "edited", 1)),
		"cannot read the save":        iotest.ErrReader(errors.New("unplugged")),
	} {
		_, _, err := pack.ReadSave(r)
		assert.ErrorContains(t, err, want)
	}
}

func TestASaveOfTheReleaseOpens(t *testing.T) {
	file, err := os.Open("../internal/packs/save/testdata/format1.json")
	require.NoError(t, err)
	defer file.Close()
	_, world, err := pack.ReadSave(file)
	require.NoError(t, err)
	assert.Equal(t, "d3d3ca93c68e02520ac6d05c97d808bb", world.Hash())
}

func TestNoDatabaseHTTPOrTerminalIsImported(t *testing.T) {
	imported, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	require.Contains(t, string(imported), "sandboxctl/engine")
	for path := range strings.FieldsSeq(string(imported)) {
		assert.NotRegexp(t, `^net/http|sql|pgx|tcell|x/term|cobra|websocket|internal/hosting`, path)
	}
}
