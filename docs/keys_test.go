package docs_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/schema"
)

// rowsOf returns the rest of each row of a section's tables, by the keys in the row's first column.
func rowsOf(t *testing.T, prose, title string) map[string][]string {
	t.Helper()
	_, rest, found := strings.Cut(prose, "\n## "+title+"\n")
	require.True(t, found, "there is no section %q", title)
	section, _, _ := strings.Cut(rest, "\n## ")
	rows := map[string][]string{}
	for _, row := range findAll(t, "(?m)^\\| (`.*) \\|$", section) {
		cells := strings.Split(row, "|")
		for _, name := range findAll(t, `(\w+)`, cells[0]) {
			rows[name] = cells[1:]
		}
	}
	return rows
}

func TestEveryKeyHasItsRow(t *testing.T) {
	prose := readPage(t, "content.md").prose
	common := regexp.MustCompile(`^(name|extra|override|remove)$`) // to all definitions, and so described once
	tables := loader.Tables
	for title, table := range map[string]*schema.Table{
		"Items": tables.Item, "Recipes": tables.Recipe, "Mobs": tables.Mob, "Effects": tables.Effect,
		"Stats": tables.Stat, "Chests' sections": tables.Item.Key("sections").Type.Elem.Table,
		"pack.toml": tables.Pack, "Worlds": tables.World, "Settings": tables.Pack.Key("settings").Type.Table,
	} {
		rows := rowsOf(t, prose, title)
		for _, key := range table.Keys {
			cells := rows[key.Name]
			delete(rows, key.Name)
			if table.Overridable && common.MatchString(key.Name) {
				assertMentions(t, prose, "`"+key.Name)
				continue
			}
			if !assert.NotNil(t, cells, "%s has no row for %s", title, key.Name) {
				continue
			}
			assert.Equal(t, key.Required, strings.Contains(strings.Join(cells, "|"), "Required"), "whether %s in %s is required", key.Name, title)
			if key.Kinds != nil && key.Type.Base != schema.Function {
				var kinds []string
				for _, kind := range key.Kinds {
					kinds = append(kinds, kind.String())
				}
				listed := findAll(t, `(\w+)`, strings.ReplaceAll(cells[0], "gear", "weapon armor equipment"))
				assert.ElementsMatch(t, kinds, listed, "the kinds of %s", key.Name)
			}
		}
		assert.Empty(t, rows, "%s has rows for keys that do not exist", title)
	}
}
