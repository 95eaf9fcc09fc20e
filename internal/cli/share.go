package cli

import "github.com/spf13/cobra"

// sharingCommands are those that fetch packs and hand them on.
func (a *app) sharingCommands() []*cobra.Command { return nil }
