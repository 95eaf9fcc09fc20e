package search_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
)

func FuzzParseQuery(f *testing.F) {
	f.Add("cell=3,-4&radius=2.5&item=%23wood&order=newest&limit=10")
	f.Add("since=2026-05-01T18:00:00Z&until=2026-05-01T17:00:00Z")
	f.Add("cell=1e9,&cursor=-1&rejected=maybe&radius=NaN")
	f.Fuzz(func(t *testing.T, text string) {
		values, _ := url.ParseQuery(text)
		_, err := search.ParseQuery(values)
		if err != nil {
			assert.Less(t, len(err.Error()), 600, "a message holds no more than a little of the input")
			assert.NotContains(t, err.Error(), "\n")
		}
	})
}
