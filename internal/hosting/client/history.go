package client

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/internal/text/textfile"
)

// An Archive reads a world's history from its server, as [history.Archive] does from a store.
type Archive struct {
	*Client
	Library *history.Library
}

// At downloads the state after a seq.
func (a Archive) At(ctx context.Context, seq uint64) (state history.State, err error) {
	body, err := a.open(ctx, http.MethodGet, a.worldPath(fmt.Sprintf("/state?at=%d", seq)), nil)
	if err != nil {
		return state, err
	}
	defer body.Close()
	text, err := textfile.ReadAll(body, save.MaxBytes)
	if err == nil {
		state, err = a.Library.ReadSave(text)
	}
	state.Seq = seq
	return state, err
}

// Entries yields one entry for each seq above after and up to last.
func (a Archive) Entries(ctx context.Context, after, last uint64) iter.Seq2[history.Entry, error] {
	const perDownload = 200_000 // so that a long replay meets no time limit of the server's
	return func(yield func(history.Entry, error) bool) {
		for next := after + 1; next <= last; next += perDownload {
			if !a.download(ctx, next, min(last, next+perDownload-1), yield) {
				return
			}
		}
	}
}

// download reports whether to go on.
func (a Archive) download(ctx context.Context, first, last uint64, yield func(history.Entry, error) bool) bool {
	body, err := a.open(ctx, http.MethodGet, a.worldPath(fmt.Sprintf("/log?from=%d&to=%d", first, last)), nil)
	if err != nil {
		yield(history.Entry{}, err)
		return false
	}
	defer body.Close()
	lines := bufio.NewReader(body)
	for seq := first; seq <= last; seq++ {
		entry, err := readEntry(lines)
		if !yield(entry, err) || err != nil {
			return false
		}
	}
	return true
}

func readEntry(lines *bufio.Reader) (history.Entry, error) {
	line, err := lines.ReadBytes('\n')
	if err != nil {
		return history.Entry{}, fmt.Errorf("the download of the log broke off: %w", io.ErrUnexpectedEOF)
	}
	return history.ParseEntry(line)
}

// CheckSnapshots has the server check its snapshots. One from before that route checks none.
func (a Archive) CheckSnapshots(ctx context.Context, from uint64) (check history.SnapshotCheck, err error) {
	check, err = call[history.SnapshotCheck](ctx, a.Client, http.MethodGet, a.worldPath(fmt.Sprintf("/snapshots?from=%d", from)), nil)
	if Status(err) == http.StatusNotFound {
		err = nil
	}
	return check, err
}

// Search returns a page of the inputs from one seq to another that a query finds.
func (c *Client) Search(ctx context.Context, query url.Values, from, to uint64) (search.Page, error) {
	return call[search.Page](ctx, c, http.MethodGet, c.worldPath(fmt.Sprintf("/search?from=%d&to=%d&%s", from, to, query.Encode())), nil)
}
