package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/ui/render"
)

type tokenFlags struct {
	servedFlags
	revoke, link bool
	reason       string
}

func (a *app) tokenCommand() *cobra.Command {
	var f tokenFlags
	command := &cobra.Command{
		Use:   "token PLAYER",
		Short: "Issue a player's token for a served world",
		Long: `Print a new token that lets one player into one world. It is shown once: only its hash is stored.
This works on the data folder whether or not its server is running, or from afar with --server.
"sandboxctl players" lists who has a token.`,
		Example: `  sandboxctl token ada
  sandboxctl token ada --server http://127.0.0.1:7777 --link
  sandboxctl token ada --server http://127.0.0.1:7777 --revoke --reason "the season is over"`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, args []string) error { return a.token(command.Context(), &f, args[0]) },
	}
	f.register(command)
	command.Flags().BoolVar(&f.link, "link", false, "with --server, print a link that opens the page as that player")
	command.Flags().BoolVar(&f.revoke, "revoke", false, "with --server, end all of the player's tokens instead")
	command.Flags().StringVar(&f.reason, "reason", "", "with --revoke, the `TEXT` that the player is told")
	command.MarkFlagsMutuallyExclusive("link", "revoke")
	return command
}

func (a *app) token(ctx context.Context, f *tokenFlags, player string) error {
	if err := access.CheckPlayer(player); err != nil {
		return err
	}
	if f.reason != "" && !f.revoke {
		return errors.New("--reason needs --revoke")
	}
	issue := f.issueInStore
	if f.server != "" {
		issue = f.askServer
	}
	text, err := issue(ctx, player)
	if err == nil {
		fmt.Fprintln(a.out, a.style.Plain(text))
	}
	return err
}

func (f *tokenFlags) issueInStore(ctx context.Context, player string) (token string, err error) {
	if f.revoke || f.link {
		return "", errors.New("--revoke and --link need --server")
	}
	db, world, err := openStored(ctx, f.location(), cmp.Or(f.world, wire.DefaultWorld), store.Options{})
	if err != nil {
		return "", err
	}
	state, err := history.Archive{Store: db, World: world.ID, Library: &history.Library{}}.At(ctx, world.Head)
	if _, diverged := errors.AsType[*history.Divergence](err); err == nil || diverged { // its IDs are the best that is known
		token, err = host.IssueToken(ctx, db, world.ID, state.World, player)
	}
	return token, errors.Join(err, db.Close())
}

func (f *tokenFlags) askServer(ctx context.Context, player string) (string, error) {
	c, _, err := f.connect(ctx, f.world, f.folder())
	if err != nil {
		return "", err
	}
	if f.revoke {
		count, err := c.Revoke(ctx, player, f.reason)
		return "revoked " + render.Count(count, "token"), err
	}
	token, err := c.IssueToken(ctx, player)
	if f.link {
		token = link(c.URL.String(), token)
	}
	return token, err
}
