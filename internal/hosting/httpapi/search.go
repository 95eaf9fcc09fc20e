package httpapi

import (
	"net/http"

	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
)

func (c *call) search() error {
	query, err := search.ParseQuery(c.r.URL.Query())
	if err != nil {
		return badRequest("%v", err)
	}
	latest, err := c.world.State(c.ctx)
	if err != nil {
		return err
	}
	kept, err := c.keptSpan(latest.Seq)
	if err != nil {
		return err
	}
	archive, release := c.world.PaidArchive()
	defer release()
	past := search.History{Archive: archive, First: max(kept.first, kept.oldest+1), Last: kept.last, Latest: latest, Open: c.world.OpenTrail()}
	var page search.Page
	err = c.world.Read(c.ctx, func() error {
		page, err = past.Search(c.ctx, query)
		return err
	})
	if err != nil {
		return err
	}
	isOnlyPage := page.Cursor == 0 && !c.r.URL.Query().Has("cursor")
	if isOnlyPage && len(page.Matches) == 0 && page.Unknown != "" {
		return badRequest("%s", page.Unknown)
	}
	return c.reply(http.StatusOK, page)
}
