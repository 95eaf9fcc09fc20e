package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
)

// choreFlags say which running server the operator's commands call. With none, it is the one that a bare "serve" starts.
type choreFlags struct {
	remoteFlags
	data string
}

// register gives the flags to a command and to those below it.
func (f *choreFlags) register(command *cobra.Command) {
	flags := command.PersistentFlags()
	flags.StringVar(&f.server, "server", "http://"+settings.Address, "call the server at `URL`")
	flags.StringVar(&f.token, "token", "", "the operator's `TOKEN` (default: "+settings.TokenVariable+", or the one in the data folder)")
	flags.StringVar(&f.data, "data", "", "the data `DIR` of a server on this machine (default \"./"+settings.DataFolder+"\")")
	completeFlag(command, "data", completeFolders)
}

func (f *choreFlags) dial(ctx context.Context, world string) (*client.Client, error) {
	c, _, err := f.connect(ctx, world, cmp.Or(f.data, settings.DataFolder))
	return c, err
}
