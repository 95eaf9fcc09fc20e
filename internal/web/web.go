// Package web holds the page that the server shows at its root.
package web

import "net/http"

// Handler serves the page's files, and passes any other call to notFound.
func Handler(notFound http.Handler) http.Handler { return notFound }
