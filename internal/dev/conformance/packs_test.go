package conformance_test

import (
	"testing"

	"github.com/sandboxctl/sandboxctl/internal/dev/testkit"
)

const joinAda = `{"type":"join","actor":"ada"}`

func TestABlockThatBecomesAChestGainsSlots(t *testing.T) {
	testkit.Enter(t, testkit.Files{
		"v1/pack.toml": "name = 'shelves'", "v1/items/i.toml": "shelf = { kind = 'placeable' }",
		"v2/pack.toml": "name = 'shelves'", "v2/items/i.toml": "shelf = { kind = 'chest', capacity = 2 }",
	})
	testkit.Run(`{"type":"join","actor":"ada","cursor":{"item":"shelf"}}{"type":"place","actor":"ada","at":[1,0]}`,
		"run --strict --pack v1 --save w.json -").OK(t)
	testkit.Run(`{"type":"inspect","target":"shelf@1,0"}`, "run --json --pack v2 --save w.json -").Prints(t, `{"output":{"slots":[null,null]}}`)
}

func TestCraftingSparesTheEnchantedStack(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/pack.toml": "depends = ['base']", "p/recipes/r.toml": "melt = { inputs = { iron_sword = 1 }, output = 'iron_bar' }"})
	testkit.Run(`{"type":"join","actor":"ada","capacity":2,"inventory":[{"item":"iron_sword","enchantments":[{"effect":"haste"}]},{"item":"iron_sword"}]}
		{"type":"craft","actor":"ada","recipe":"melt"}{"type":"inspect","target":"ada"}`, "run --json --pack p -").
		Prints(t, `{"ok":true}`, `{"ok":true}`, `{"output":{"inventory":[{"enchantments":[{"effect":"haste"}]},null]}}`)
}

func TestSettingsAreOneTableInAHook(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/scripts/a.lua": `sandbox.request("probe", function(ctx) return ctx.settings == ctx.settings end)`})
	testkit.Run(joinAda+`{"type":"probe"}`, "run --json --pack p -").Prints(t, `{"ok":true}`, `{"output":true}`)
}

func TestAnOutputKeepsANumberKeyApartFromItsText(t *testing.T) {
	testkit.Enter(t, testkit.Files{"p/scripts/a.lua": `sandbox.request("probe", function() return { [1] = "number", ["1"] = "text" } end)`})
	testkit.Run(joinAda+`{"type":"probe"}`, "run --json --pack p -").Prints(t, `{"ok":true}`, `{"output":{"[1]":"number","1":"text"}}`)
}
