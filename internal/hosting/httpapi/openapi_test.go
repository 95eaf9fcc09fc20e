package httpapi_test

import (
	"strconv"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/servertest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/httpapi"
)

var loadDocument = sync.OnceValues(func() (*openapi3.T, error) { return openapi3.NewLoader().LoadFromData(httpapi.OpenAPI()) })

func document(t testing.TB) *openapi3.T {
	doc, err := loadDocument()
	require.NoError(t, err)
	return doc
}

func operations(t testing.TB) map[string]*openapi3.Operation {
	all := map[string]*openapi3.Operation{}
	for path, item := range document(t).Paths.Map() {
		for method, operation := range item.Operations() {
			all[method+" "+path] = operation
		}
	}
	return all
}

func conforms(t testing.TB, schema *openapi3.Schema, text string) {
	t.Helper()
	assert.NoError(t, schema.VisitJSON(servertest.Decode[any](t, text)), text)
}

// conformsTo checks an answer's status, type and body against an operation.
func conformsTo(t testing.TB, operation *openapi3.Operation, r servertest.Response) {
	t.Helper()
	described := operation.Responses.Default()
	if r.Status < 400 {
		described = operation.Responses.Value(strconv.Itoa(r.Status))
	}
	require.NotNil(t, described, "the status %d is not described", r.Status)
	content := described.Value.Content.Get(r.Header.Get("Content-Type"))
	require.NotNil(t, content, "the type %s is not described", r.Header.Get("Content-Type"))
	if r.Header.Get("Content-Type") != "application/json" {
		return
	}
	conforms(t, content.Schema.Value, r.Body)
	if fields := content.Schema.Value.Properties; len(fields) > 0 {
		for name := range servertest.Decode[map[string]any](t, r.Body) {
			assert.Contains(t, fields, name, "a field of %s is not described", operation.OperationID)
		}
	}
}

func TestOpenAPIDescribesEveryRouteAndNoOther(t *testing.T) {
	require.NoError(t, document(t).Validate(t.Context()))
	var described []string
	for pattern := range operations(t) {
		described = append(described, pattern)
	}
	assert.ElementsMatch(t, httpapi.Patterns(), described)
}

// A generated client holds an integer that has no format in 32 bits.
func TestOpenAPIGivesEveryIntegerItsWidth(t *testing.T) {
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				visit(path, item)
			}
		case map[string]any:
			if value["type"] == "integer" {
				assert.Equal(t, "int64", value["format"], path)
			}
			for name, member := range value {
				visit(path+"/"+name, member)
			}
		}
	}
	visit("", servertest.Decode[any](t, string(httpapi.OpenAPI())))
}
