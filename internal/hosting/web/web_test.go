package web_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/hosting/web"
)

func call(method, path, etag string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", etag)
	other := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }
	web.Handler(http.HandlerFunc(other), false).ServeHTTP(response, request)
	return response
}

func TestEveryFileIsServedWithItsTypeAndItsOwnTag(t *testing.T) {
	files, tags := os.DirFS("static"), map[string]bool{}
	require.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(files, name)
		response := call("GET", "/"+name, "")
		assert.Equal(t, string(data), response.Body.String(), name)
		assert.NotEmpty(t, response.Header().Get("Content-Type"), name)
		tag := response.Header().Get("ETag")
		assert.False(t, tags[tag], name)
		tags[tag] = true
		assert.Equal(t, http.StatusNotModified, call("GET", "/"+name, tag).Code, name)
		return err
	}))
	assert.NotEmpty(t, tags)
}

func TestThePageMayLoadNothingInlineOrFromElsewhere(t *testing.T) {
	response := call("GET", "/", "")
	assert.Contains(t, response.Body.String(), "<title>sandboxctl</title>")
	directives := strings.Split(response.Header().Get("Content-Security-Policy"), "; ")
	assert.Subset(t, directives, []string{"default-src 'none'", "script-src 'self'", "style-src 'self'", "frame-ancestors 'none'"})
	for _, directive := range directives {
		assert.Subset(t, []string{"'none'", "'self'", "'script'", "data:"}, strings.Fields(directive)[1:], directive)
	}
}

func TestAnythingElseIsPassedOn(t *testing.T) {
	for _, path := range []string{"/nothing", "/js", "/js/", "/../web.go", "/package.json", "/static/index.html"} {
		assert.Equal(t, http.StatusTeapot, call("GET", path, "").Code, path)
	}
	assert.Equal(t, http.StatusTeapot, call("POST", "/", "").Code)
}
