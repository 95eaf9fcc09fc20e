package engine

import (
	"slices"
	"strings"
)

// Grant gives a role to a player, even one who has left. A [RequestDef] may ask for one.
type Grant struct{ Target, Role string }

// Type returns "grant".
func (Grant) Type() string { return "grant" }

func (r Grant) fields(c *codec) Request {
	required(c, "target", &r.Target, textFormat)
	required(c, "role", &r.Role, textFormat)
	return decoded(c, r)
}

func (r Grant) handle(tx *Tx) (Value, error) { return nil, tx.setRole(r.Target, r.Role, true) }

// Revoke takes a role from a player, if they have it.
type Revoke struct{ Target, Role string }

// Type returns "revoke".
func (Revoke) Type() string { return "revoke" }

func (r Revoke) fields(c *codec) Request {
	required(c, "target", &r.Target, textFormat)
	required(c, "role", &r.Role, textFormat)
	return decoded(c, r)
}

func (r Revoke) handle(tx *Tx) (Value, error) { return nil, tx.setRole(r.Target, r.Role, false) }

func checkRole(role string) error { return checkShortText("a role", role, MaxRole) }

func (tx *Tx) setRole(playerID, role string, wanted bool) error {
	player, err := tx.world.anyPlayer(playerID, "have roles")
	if err != nil {
		return err
	}
	if err := checkRole(role); err != nil {
		return err
	}
	roles := player.Roles()
	i, has := slices.BinarySearch(roles, role)
	switch {
	case has == wanted:
		return nil
	case has:
		roles = slices.Delete(roles, i, i+1)
	case len(roles) == MaxRoles:
		return reject(BadRequest, "%s already has %d roles, which is the limit", playerID, MaxRoles)
	default:
		roles = slices.Insert(roles, i, strings.Clone(role))
	}
	player.editExtras().roles = roles
	tx.keep(player)
	return nil
}

// Roles returns a player's roles, in order.
func (e Entity) Roles() []string { return slices.Clone(e.extras.get().roles) }

// HasRole reports whether there is a player with that ID, in or not, who has a role.
func (w WorldState) HasRole(playerID, role string) bool {
	stored := w.stored(playerID)
	return stored != nil && slices.Contains(stored.extras.get().roles, role)
}

// checkRoleFor rejects a pack's request whose actor lacks the role that it asks for.
func (w *WorldState) checkRoleFor(key string, request Request) error {
	custom, isCustom := request.(Custom)
	if !isCustom || w.config.rules.requests[key].Role == "" {
		return nil
	}
	role := w.config.rules.requests[key].Role
	for name, value := range custom.Fields.strings.All() {
		actor, _ := value.(String)
		if strings.EqualFold(name, "actor") && !w.HasRole(string(actor), role) {
			return reject(NoRole, "%s takes the role %q, which %s does not have", custom.Name, role, AppendJSON(nil, value))
		}
	}
	return nil
}
