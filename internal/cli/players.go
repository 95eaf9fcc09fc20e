package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

type playersFlags struct {
	choreFlags
	world string
}

func (a *app) playersCommand() *cobra.Command {
	var f playersFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "players",
		Short: "List a served world's players and invitations, and give roles",
		Long: `List who is invited to a world of a running server, who is in it, and their roles. This and the commands
below it need the operator's token. "sandboxctl token" invites a player, and with --revoke ends their invitations.`,
		Example: `  sandboxctl players --world cards
  sandboxctl players give ada admin
  sandboxctl players take ada admin`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.listPlayers(command.Context(), &f, asJSON) },
	}
	f.register(command)
	command.PersistentFlags().StringVar(&f.world, "world", "", "the world's `NAME` (default \""+wire.DefaultWorld+"\")")
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	command.AddCommand(
		a.roleCommand(&f, "give", "Give a role to a player who has joined at some time", "%s has the role %s",
			func(player, role string) engine.Request { return engine.Grant{Target: player, Role: role} }),
		a.roleCommand(&f, "take", "Take a role from a player", "%s does not have the role %s",
			func(player, role string) engine.Request { return engine.Revoke{Target: player, Role: role} }))
	return command
}

func (a *app) listPlayers(ctx context.Context, f *playersFlags, asJSON bool) error {
	c, err := f.dial(ctx, f.world)
	if err != nil {
		return err
	}
	list, err := c.Players(ctx)
	if err != nil {
		return err
	}
	if asJSON {
		a.printJSON(list)
		return nil
	}
	rows := [][]string{{"PLAYER", "STATUS", "TOKENS", "CONNECTIONS", "ROLES"}}
	for _, p := range list.Players {
		rows = append(rows, []string{p.ID, p.Status, strconv.Itoa(p.Tokens), strconv.Itoa(p.Connections), strings.Join(p.Roles, ", ")})
	}
	return a.printTable(rows)
}

// roleCommand sends one request. The outcome is a format for the player and the role.
func (a *app) roleCommand(f *playersFlags, name, short, outcome string, request func(player, role string) engine.Request) *cobra.Command {
	return &cobra.Command{
		Use:               name + " PLAYER ROLE",
		Short:             short,
		Example:           "  sandboxctl players " + name + " ada admin",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			c, err := f.dial(command.Context(), f.world)
			if err != nil {
				return err
			}
			err = submitOne(command.Context(), c, request(args[0], args[1]))
			if err == nil {
				fmt.Fprintln(a.out, a.style.Plain(fmt.Sprintf(outcome, args[0], args[1])))
			}
			return err
		},
	}
}

// submitOne returns a rejection as an error.
func submitOne(ctx context.Context, c *client.Client, request engine.Request) error {
	reply, err := c.Submit(ctx, engine.AppendJSON(nil, engine.RequestTable(request)))
	if err != nil {
		return err
	}
	if len(reply.Results) == 0 {
		return errors.New("the server sent no result")
	}
	var result struct {
		OK    bool   `json:"ok"`
		Error string `json:"error"`
	}
	err = json.Unmarshal(reply.Results[0], &result)
	if err == nil && !result.OK {
		return errors.New(result.Error)
	}
	return err
}
