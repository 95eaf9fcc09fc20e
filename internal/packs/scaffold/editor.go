package scaffold

import (
	_ "embed" // for the editor's files
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
)

// editorFolder holds a pack's typings and schemas. The loader passes over names that start with a dot.
const editorFolder = ".sandboxctl"

var (
	//go:embed editor/sandbox.lua
	typings string // all but the tables that the loader declares
	//go:embed editor/basic.lua
	basicTypings string
	//go:embed editor/test.lua
	testTypings string
	//go:embed editor/luarc.json
	luaSettings string
	//go:embed editor/taplo.toml
	tomlSettings string
)

// settingsFiles point editors to the interface files. People add their own settings to them.
func settingsFiles() map[string]string {
	return map[string]string{".luarc.json": luaSettings, ".taplo.toml": tomlSettings}
}

// interfaceFiles describe what this version of the program accepts.
func interfaceFiles() map[string]string {
	t := loader.Tables
	files := map[string]string{
		editorFolder + "/basic.lua":   basicTypings,
		editorFolder + "/test.lua":    testTypings,
		editorFolder + "/sandbox.lua": typings + schema.Typings(t.Item, t.Recipe, t.Mob, t.Effect, t.Stat, t.Enchantment, t.Request, t.Console, t.Key),
	}
	add := func(name string, file schema.Type, help string) {
		text, err := json.Marshal(schema.JSONSchema(file, help), json.Deterministic(true), jsontext.WithIndent("  "))
		if err != nil {
			panic(err) // our own tables are broken
		}
		files[editorFolder+"/"+name+".schema.json"] = string(text) + "\n"
	}
	for _, file := range []*schema.Table{t.Pack, t.World} {
		add(file.Name, schema.Type{Table: file}, file.Help)
	}
	for _, def := range []*schema.Table{t.Item, t.Recipe, t.Mob, t.Effect, t.Stat} {
		add(def.Name+"s", schema.Type{Base: schema.Object, Elem: &schema.Type{Table: def}}, "Some "+def.Name+"s, each under its ID.")
	}
	return files
}

// UpdateEditor replaces the typings and schemas of the pack in dir, and adds the editors' settings
// where it has none. It returns the paths that it wrote.
func UpdateEditor(dir string) ([]string, error) {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if !slices.ContainsFunc([]string{"pack.toml", "items", "recipes", "mobs", "effects", "stats", "scripts"}, exists) {
		return nil, fmt.Errorf("%s: is no pack: it has no pack.toml and no content folder such as items/", dir)
	}
	written, err := addMissing(dir, settingsFiles())
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(dir, editorFolder), 0o777); err != nil {
		return nil, err
	}
	files := interfaceFiles()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		err := atomicfile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, files[name])
			return err
		})
		if err != nil {
			return nil, err
		}
		written = append(written, path)
	}
	return written, nil
}
