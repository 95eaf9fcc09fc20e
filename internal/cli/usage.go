package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// explainUsage reports a command line that was not understood.
func (a *app) explainUsage(command *cobra.Command, err error) {
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		fmt.Fprintln(a.stderr, a.errStyle.Plain(strings.TrimSpace(line)))
	}
	fmt.Fprintf(a.stderr, "See '%s --help'.\n", command.CommandPath())
}

func suggestFlag(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, suggest.Hint("--"+unknown.GetSpecifiedName(), slices.Values(names)))
}

// refuseEmptyValues catches the likes of --save "$UNSET", which would otherwise mean "do not save".
func refuseEmptyValues(command *cobra.Command, args []string) (err error) {
	if command.Hidden { // the shell asks to complete an empty word
		return nil
	}
	if slices.Contains(args, "") {
		return errors.New("an argument is empty")
	}
	command.Flags().Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		if isList && slices.Contains(list.GetSlice(), "") || flag.Value.Type() == "string" && flag.Value.String() == "" {
			err = fmt.Errorf("the value of --%s is empty", flag.Name)
		}
	})
	return err
}

// tightenBuiltInCommands makes an unknown help topic or shell an error. Left alone, cobra prints
// its usage and succeeds, and that text ends up in someone's completion file.
func tightenBuiltInCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
}

// completeFiles completes arguments or a flag with the files that have one of the extensions.
func completeFiles(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

var completeFolders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

func completeFlag(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err) // the flag is misnamed in our own code
	}
}
