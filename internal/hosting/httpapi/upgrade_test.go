package httpapi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// revision1.db.gz is what the first release left of a world that leans on every rule which has changed since: it has
// the players "ada" and "ada ", it is far above its world_memory, and one tick applies effects past the budget.
const (
	revisionOneHead = 68
	revisionOneHash = "ef1677ded9d64d784905860ac341aa50"
)

func TestHistoryReplaysUnderTheRulesThatItWasLoggedWith(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]string{"after a clean stop": "SELECT 1", "after a crash": "DELETE FROM snapshots WHERE seq > 0"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := unpackReleased(t, "testdata/released/revision1.db.gz")
			execute(t, s, change)
			s.Start()
			matches(t, `{"results": [{"code": "duplicate_name"}, {"code": "script_limit"}, {"ok": true}, {"ok": true}]}`, s.OK(post, `
				{"type": "join", "actor": " ada"}
				{"type": "hoard"}
				{"type": "tick"}
				{"type": "die", "target": "ox0"}`).Body)
			matches(t, `{"players": {"ada": {}, "ada ": {}}}`, s.OK("GET "+world+"/stats?at=2", "").Body)
			matches(t, `{"results": [{"ok": true}]}`, s.OK("GET "+world+"/history/67", "").Body)
			assert.Contains(t, s.OK(fmt.Sprintf("GET %s/log?from=%d", world, revisionOneHead), "").Body, `"revision":1,"hash":"`+revisionOneHash)
			replaysExactly(t, s)
			assert.Contains(t, command(s, "", "replay").OK(t), "recorded hashes match")

			before := s.OK("GET "+world+"/state", "").Body
			s.Kill()
			s.Start()
			assert.Equal(t, before, s.OK("GET "+world+"/state", "").Body)
		})
	}
}
