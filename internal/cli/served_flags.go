package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
	"github.com/sandboxctl/sandboxctl/internal/hosting/settings"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

// storeFlags say where a server keeps its worlds.
type storeFlags struct{ data, store string }

func (f *storeFlags) register(command *cobra.Command) {
	command.Flags().StringVar(&f.data, "data", "", "the server's data `DIR` (default \"./"+settings.DataFolder+"\")")
	command.Flags().StringVar(&f.store, "store", "", "the server's PostgreSQL `URL`, in place of SQLite in the data folder")
	completeFlag(command, "data", completeFolders)
}

func (f *storeFlags) folder() string   { return cmp.Or(f.data, settings.DataFolder) }
func (f *storeFlags) location() string { return cmp.Or(f.store, f.folder()) }

// remoteFlags say which server to call.
type remoteFlags struct{ server, token string }

func (f *remoteFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.server, "server", "", "use a world on the server at `URL`, which may be an invitation's link; --world is then its name")
	flags.StringVar(&f.token, "token", "", "call the server with `TOKEN` (default: "+settings.TokenVariable+")")
}

// connect checks the token, and settles on a world: the one named, or the token's, or the default.
// A server on this machine is sent the operator's token from a data folder if there is no other.
func (f *remoteFlags) connect(ctx context.Context, world, data string) (c *client.Client, me wire.Me, err error) {
	c, err = client.New(f.server)
	if err != nil {
		return nil, me, err
	}
	c.Token = cmp.Or(f.token, c.Token, os.Getenv(settings.TokenVariable))
	if c.Token == "" && c.IsLocal() {
		defer func() {
			if client.Status(err) == http.StatusUnauthorized {
				err = fmt.Errorf("the server refused the token in %s; give its own with --token", settings.TokenFile(data))
			}
		}()
		c.Token, err = settings.ReadOperatorToken(settings.TokenFile(data))
	}
	if c.Token == "" {
		return nil, me, errors.Join(fmt.Errorf("--server needs a token: give --token, or set %s", settings.TokenVariable), err)
	}
	me, err = c.Me(ctx)
	c.World = cmp.Or(world, c.World, me.World, wire.DefaultWorld)
	return c, me, err
}

// connectInstead is connect for a command that would otherwise open a world of its own.
func (f *remoteFlags) connectInstead(ctx context.Context, local *worldFlags) (*client.Client, wire.Me, error) {
	if err := local.checkNoContent(); err != nil {
		return nil, wire.Me{}, err
	}
	return f.connect(ctx, local.World, settings.DataFolder)
}

func link(server, token string) string {
	return server + "/#" + url.Values{"token": {token}}.Encode()
}

// servedFlags name a world in a store or on a server.
type servedFlags struct {
	storeFlags
	remoteFlags
	world string
}

func (f *servedFlags) register(command *cobra.Command) {
	f.storeFlags.register(command)
	f.remoteFlags.register(command)
	command.Flags().StringVar(&f.world, "world", "", "the world's `NAME` (default \""+wire.DefaultWorld+"\")")
	command.MarkFlagsMutuallyExclusive("server", "store")
}

// openStored finds a world in a store, which a server may be using. The caller closes the store.
func openStored(ctx context.Context, location, name string, options store.Options) (*store.DB, store.World, error) {
	db, err := store.Open(ctx, location, options)
	if err != nil {
		return nil, store.World{}, err
	}
	worlds, err := db.List(ctx)
	var names []string
	for _, world := range worlds {
		names = append(names, world.Name)
		if world.Name == name {
			return db, world, nil
		}
	}
	if err == nil {
		err = fmt.Errorf("%s: there is no world %q%s", store.Redacted(location), name, suggest.Choices(name, names))
	}
	return nil, store.World{}, errors.Join(err, db.Close())
}
