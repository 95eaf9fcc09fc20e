package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sandboxctl/sandboxctl/internal/suggest"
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
