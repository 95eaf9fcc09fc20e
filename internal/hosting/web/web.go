// Package web holds the page that the server shows at its root. It is plain files in static/, which
// use only the server's public routes.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed static
var static embed.FS

// policy allows the page's own files and calls, and pictures that come as data. Trusted Types make the
// browser refuse any text that a script would turn into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// contentTypes are fixed here, since those of package mime depend on the system.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
	".txt":  "text/plain; charset=utf-8",
}

// Handler serves the page's files, and passes any other call to notFound. With accounts, the page tries
// the browser's cookies before it asks for a token.
func Handler(notFound http.Handler, accounts bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if name == "" {
			name = "index.html"
		}
		data, err := fs.ReadFile(static, "static/"+name)
		if err != nil || (r.Method != http.MethodGet && r.Method != http.MethodHead) {
			notFound.ServeHTTP(w, r)
			return
		}
		if accounts && name == "index.html" {
			data = bytes.Replace(data, []byte("<html"), []byte("<html data-accounts"), 1)
		}
		header := w.Header()
		sum := sha256.Sum256(data)
		header.Set("Content-Type", contentTypes[path.Ext(name)])
		header.Set("ETag", fmt.Sprintf(`"%x"`, sum[:12]))
		header.Set("Cache-Control", "no-cache")
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Referrer-Policy", "same-origin")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	})
}
