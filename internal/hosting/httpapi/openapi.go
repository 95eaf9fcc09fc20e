package httpapi

import (
	_ "embed" // for openapi.json
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/hosting/view"
)

//go:embed openapi.json
var writtenOpenAPI []byte

// OpenAPI returns openapi.json with the schemas of items, recipes, mobs and effects, which follow from their keys.
var OpenAPI = sync.OnceValue(func() []byte {
	//nolint:staticcheck // it does not know the JSON library's option "embed"
	var document struct {
		Rest       jsontext.Value `json:",embed"`
		Components struct {
			Rest    jsontext.Value            `json:",embed"`
			Schemas map[string]jsontext.Value `json:"schemas"`
		} `json:"components"`
	}
	if err := json.Unmarshal(writtenOpenAPI, &document); err != nil {
		panic(err) // our own file is broken
	}
	for name, schema := range view.DefinitionSchemas() {
		document.Components.Schemas[name] = encode(schema)
	}
	return encode(document)
})

func (c *call) openAPI() error { return c.replyRaw(http.StatusOK, OpenAPI()) }
