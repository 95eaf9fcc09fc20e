package docs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestScriptsGetWarningsOnlyIfTheyShowAnError(t *testing.T) {
	for _, path := range pagePaths(t) {
		for _, b := range readPage(t, path).blocks {
			if b.isScript() {
				report := sandboxctl(t, "check", writePack(t, b.text))
				assert.Equal(t, strings.Count(b.text, "-- error: "), strings.Count(report, ": warning: "), "%s:%d\n%s", path, b.line, report)
			}
		}
	}
}
