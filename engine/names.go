package engine

import (
	"crypto/sha256"
	"strings"

	"github.com/sandboxctl/sandboxctl/engine/internal/persist"
	"github.com/sandboxctl/sandboxctl/internal/text/names"
)

// A nameIndex finds a player's ID by their name or their ID, or by text that looks like either.
// A saved world may hold lookalikes, so a key is a digest of the plain form and then the text itself.
type nameIndex struct{ ids persist.Map[string, string] }

const (
	asName = "name "
	asID   = "id "
)

func lookalikePrefix(role, text string) string {
	sum := sha256.Sum256([]byte(role + names.Plain(text)))
	return string(sum[:12])
}

func nameKey(role, text string) string { return lookalikePrefix(role, text) + text }

func (n *nameIndex) add(player *profile) {
	n.ids = n.ids.Set(nameKey(asName, player.name), player.id).Set(nameKey(asID, player.id), player.id)
}

func (n *nameIndex) removeName(name string) { n.ids = n.ids.Delete(nameKey(asName, name)) }

// bearer returns the ID of the player who has a name.
func (n *nameIndex) bearer(name string) (id string, ok bool) { return n.ids.Get(nameKey(asName, name)) }

// lookalike returns the ID of a player whose name or ID has the same plain form as some text.
func (n *nameIndex) lookalike(role, text string) (id string, ok bool) {
	prefix := lookalikePrefix(role, text)
	for key, id := range n.ids.From(prefix) {
		return id, strings.HasPrefix(key, prefix)
	}
	return "", false
}

// checkNames rejects a joining player whose name or ID could be taken for another's. One who comes back
// under the name that they had, which is then kept, is never locked out.
func (w *WorldState) checkNames(player *profile, kept *Entity) error {
	const differs = "only by spaces at its ends, invisible characters or Unicode form"
	if id, taken := w.names.bearer(player.name); taken {
		return reject(DuplicateName, "the name %q belongs to the player %s", player.name, id)
	}
	if !w.config.revision.refusesLookalikes() || (kept != nil && kept.Name() == player.name) {
		return nil
	}
	if id, taken := w.names.lookalike(asName, player.name); taken {
		return reject(DuplicateName, "the name %+q differs from that of the player %s %s", player.name, id, differs)
	}
	if id, taken := w.names.lookalike(asID, player.id); taken && kept == nil {
		return reject(DuplicateID, "the ID %+q differs from that of the player %s %s", player.id, id, differs)
	}
	return nil
}
