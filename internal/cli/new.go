package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/packs/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	var updateEditor bool
	command := &cobra.Command{
		Use:   "new DIR",
		Short: "Write a starter pack, with a test and editor support",
		Long: `Write a small pack to start from, in a new or empty folder that it is named after: an item, a
recipe, an effect, a request and a test.

Open the folder in an editor with the Lua language server and Taplo, and it completes and checks
the pack's files from the typings and schemas in .sandboxctl/. --update-editor replaces those in
any pack, and adds .luarc.json and .taplo.toml if they are missing.`,
		Example: `  sandboxctl new mypack
  sandboxctl new --update-editor mypack    # after upgrading sandboxctl`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one folder for the pack")
			}
			return nil
		},
		ValidArgsFunction: completeFolders,
		RunE: func(_ *cobra.Command, args []string) error {
			if updateEditor {
				return a.listWritten(scaffold.UpdateEditor(filepath.Clean(args[0])))
			}
			return a.newPack(filepath.Clean(args[0]))
		},
	}
	command.Flags().BoolVar(&updateEditor, "update-editor", false, "only refresh the typings and schemas of an existing pack")
	return command
}

func (a *app) newPack(dir string) error {
	if err := a.listWritten(scaffold.Create(dir)); err != nil {
		return err
	}
	fmt.Fprintf(a.out, "and typings and schemas for your editor.\n\n%s\n", a.style.Bold("Try next:"))
	folder := shellPath(dir)
	batch := shellPath(filepath.Join(dir, scaffold.StarterTest))
	for _, next := range []string{"check " + folder, "test " + folder, "run --pack " + folder + " " + batch, "requests --pack " + folder} {
		fmt.Fprintln(a.out, "  sandboxctl", a.style.Plain(next))
	}
	return nil
}

func (a *app) listWritten(paths []string, err error) error {
	for _, path := range paths {
		fmt.Fprintln(a.out, "wrote", a.style.Plain(path))
	}
	return err
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./-]+$`)

// shellPath writes a path so that it can be pasted into a command line.
func shellPath(path string) string {
	path = filepath.ToSlash(path)
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
