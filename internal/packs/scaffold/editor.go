package scaffold

import (
	_ "embed" // for the editor's files
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/atomicfile"
)

// editorFolder holds a pack's typings and schemas. The loader passes over names that start with a dot.
const editorFolder = ".sandboxctl"

var (
	//go:embed editor/sandbox.lua
	typings string
	//go:embed editor/definitions.json
	definitions []byte // a JSON Schema for each sort of file and of table, by name
	//go:embed editor/luarc.json
	luaSettings string
	//go:embed editor/taplo.toml
	tomlSettings string
)

var reference = regexp.MustCompile(`"#/definitions/(\w+)"`)

// settingsFiles point editors to the interface files. People add their own settings to them.
func settingsFiles() map[string]string {
	return map[string]string{".luarc.json": luaSettings, ".taplo.toml": tomlSettings}
}

// interfaceFiles describe what this version of the program accepts.
func interfaceFiles() map[string]string {
	files := map[string]string{editorFolder + "/sandbox.lua": typings}
	for _, name := range []string{"pack", "items", "recipes", "mobs", "effects", "world"} {
		text, err := schema(name)
		if err != nil {
			panic(err) // our own definitions are broken
		}
		files[editorFolder+"/"+name+".schema.json"] = string(text) + "\n"
	}
	return files
}

// schema returns one definition with all that it refers to, since editors differ in how they follow
// references to other files.
func schema(name string) ([]byte, error) {
	var all map[string]jsontext.Value
	if err := json.Unmarshal(definitions, &all); err != nil {
		return nil, err
	}
	used := map[string]jsontext.Value{}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		for _, match := range reference.FindAllStringSubmatch(string(all[queue[0]]), -1) {
			if other := match[1]; used[other] == nil {
				used[other] = all[other]
				queue = append(queue, other)
			}
		}
	}
	var root map[string]any
	if err := json.Unmarshal(all[name], &root); err != nil {
		return nil, err
	}
	root["$schema"], root["definitions"] = "http://json-schema.org/draft-07/schema#", used
	return json.Marshal(root, json.Deterministic(true), jsontext.WithIndent("  "))
}

// UpdateEditor replaces the typings and schemas of the pack in dir, and adds the editors' settings
// where it has none. It returns the paths that it wrote.
func UpdateEditor(dir string) ([]string, error) {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if !slices.ContainsFunc([]string{"pack.toml", "items", "recipes", "mobs", "effects", "scripts"}, exists) {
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
