package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/batch"
	"github.com/sandboxctl/sandboxctl/internal/hosting/access"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
)

var codes = map[int]string{
	http.StatusBadRequest:            "bad_request",
	http.StatusUnauthorized:          "unauthorized",
	http.StatusForbidden:             "forbidden",
	http.StatusNotFound:              "not_found",
	http.StatusMethodNotAllowed:      "method_not_allowed",
	http.StatusConflict:              "conflict",
	http.StatusGone:                  "gone",
	http.StatusRequestEntityTooLarge: "too_large",
	http.StatusMisdirectedRequest:    "misdirected",
	http.StatusUnprocessableEntity:   "bad_packs",
	http.StatusTooManyRequests:       "too_many_requests",
	http.StatusServiceUnavailable:    "unavailable",
}

func refuse(status int, format string, args ...any) *wire.Error {
	return &wire.Error{Status: status, Code: codes[status], Message: fmt.Sprintf(format, args...)}
}

func badRequest(format string, args ...any) *wire.Error {
	return refuse(http.StatusBadRequest, format, args...)
}

// explain words an error for the caller. Only the operator learns what is wrong with the store.
func (c *call) explain(err error) *wire.Error {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal
	}
	if mistake, ok := errors.AsType[*batch.Error](err); ok {
		return refuseBatch(mistake)
	}
	if _, ok := errors.AsType[*access.Forbidden](err); ok {
		return refuse(http.StatusForbidden, "%v", err)
	}
	if _, ok := errors.AsType[*host.Taken](err); ok {
		return refuse(http.StatusConflict, "%v", err)
	}
	if problems, ok := errors.AsType[diag.Problems](err); ok && c.caller.Operator {
		refusal := refuse(http.StatusUnprocessableEntity, "%v", err)
		refusal.Problems = wire.ProblemsOf(problems)
		return refusal
	}
	if _, ok := errors.AsType[*history.Divergence](err); ok && c.caller.Operator {
		return refuse(http.StatusConflict, "%v", err)
	}
	switch {
	case errors.Is(err, history.ErrDropped):
		return refuse(http.StatusGone, "%v", err)
	case errors.Is(err, host.ErrTooSlow), errors.Is(err, host.ErrTooLarge):
		return refuse(http.StatusRequestEntityTooLarge, "%v", err)
	case errors.Is(err, host.ErrTooManyCalls), errors.Is(err, host.ErrUnread):
		return refuse(http.StatusTooManyRequests, "%v", err)
	case errors.Is(err, memory.ErrFull):
		return refuse(http.StatusServiceUnavailable, "%v", err)
	case errors.Is(err, store.ErrExists):
		return refuse(http.StatusConflict, "%v", err)
	case errors.Is(err, context.Canceled):
	default:
		c.server.log.Debug("a call failed", "route", c.route.pattern, "error", err)
	}
	if !c.caller.Operator {
		return refuse(http.StatusServiceUnavailable, "the world is unavailable; try again")
	}
	return refuse(http.StatusServiceUnavailable, "%v", err)
}

func refuseBatch(mistake *batch.Error) *wire.Error {
	status := http.StatusBadRequest
	if _, forbidden := errors.AsType[*access.Forbidden](mistake); forbidden {
		status = http.StatusForbidden
	}
	refusal := refuse(status, "%v", mistake)
	refusal.Line = mistake.Line
	return refusal
}

func writeError(w http.ResponseWriter, refusal *wire.Error) {
	switch refusal.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", strconv.Itoa(max(refusal.RetryAfter, 1)))
	}
	writeJSON(w, refusal.Status, encode(refusal))
}
