package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
)

type logFlags struct {
	servedFlags
	query          url.Values // as the route takes it
	from, to       engine.Optional[uint64]
	limit          uint
	newest         bool
	rejected, json bool
}

func (a *app) logCommand() *cobra.Command {
	f := logFlags{query: url.Values{}}
	command := &cobra.Command{
		Use:   "log [NAME]",
		Short: "Search a served world's history for who did what, and when",
		Long: `List the inputs of a served world that had some effect, through scripts and follow-ups too. Each comes
with its seq, tick, clock time and sender, and with what it changed. An input must meet every flag that is given.

A time is a date, a date and a time such as "2026-05-01 18:30", or how long ago, such as 90m or 2d.`,
		Example: `  sandboxctl log --chest camp --item crystal
  sandboxctl log --cell 17,8 --radius 5 --since 2h --server http://127.0.0.1:7777
  sandboxctl log --player ada --type mine --newest --limit 20 --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				f.world = args[0]
			}
			return a.log(command.Context(), &f)
		},
	}
	f.register(command)
	flags := command.Flags()
	pass := func(name, usage string, convert func(string) (string, error)) {
		flags.Func(name, usage, func(text string) error {
			if text == "" {
				return errors.New("it is empty")
			}
			if f.query.Has(name) && name != "item" {
				return errors.New("give it only once")
			}
			value, err := convert(text)
			f.query.Add(name, value)
			return err
		})
		completeFlag(command, name, cobra.NoFileCompletions)
	}
	asItIs := func(text string) (string, error) { return text, nil }
	pass("player", "what the player with this `ID` sent, did or had done to them", asItIs)
	pass("type", "inputs in which a request of this `TYPE` succeeded; \"reload\" is a change of packs", asItIs)
	pass("item", "inputs that moved, made or destroyed this `ITEM` or '#tag'; repeatable", asItIs)
	pass("chest", "inputs that changed, placed or removed the chest with this `ID`", asItIs)
	pass("cell", "inputs that changed the block, chest or pile at `X,Y`", asItIs)
	pass("radius", "with --cell, also the cells within `R` blocks", asItIs)
	pass("since", "inputs at `TIME` or later", parseTime)
	pass("until", "inputs at `TIME` or earlier", parseTime)
	seqFlag(command, &f.from, "from", "start at the input `SEQ` (default: the oldest)")
	seqFlag(command, &f.to, "to", "end at the input `SEQ` (default: the latest)")
	flags.BoolVar(&f.rejected, "rejected", false, "with --player or --type, also list what was rejected")
	flags.BoolVar(&f.newest, "newest", false, "list the newest first")
	flags.UintVar(&f.limit, "limit", 0, "stop after `N` matches (default: list all)")
	flags.BoolVar(&f.json, "json", false, "print one JSON object for each match")
	return command
}

// parseTime returns a time in RFC 3339. One without a zone is local.
func parseTime(text string) (string, error) {
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t.Format(time.RFC3339Nano), nil
		}
	}
	ago, err := time.ParseDuration(text)
	if days, isDays := strings.CutSuffix(text, "d"); isDays {
		ago, err = time.ParseDuration(days + "h")
		ago *= 24
	}
	if err != nil || ago < 0 {
		return "", errors.New(`a time is a date, "2026-05-01 18:30", or how long ago, such as 90m or 2d; for a seq use --from and --to`)
	}
	return time.Now().Add(-ago).Format(time.RFC3339Nano), nil
}

func (a *app) log(ctx context.Context, f *logFlags) error {
	f.query.Set("rejected", strconv.FormatBool(f.rejected))
	if f.newest {
		f.query.Set("order", "newest")
	}
	if _, err := search.ParseQuery(f.query); err != nil {
		return err
	}
	p, err := f.openPast(ctx, &history.Library{})
	if err != nil {
		return err
	}
	defer p.close()
	from, to := f.from.Or(p.oldest), f.to.Or(p.latest)
	if err := p.checkRange(from, to); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	nextPage, err := p.searcher(ctx, from, to)
	if err != nil {
		return err
	}
	page, listed, err := a.listMatches(ctx, f, nextPage)
	switch {
	case err != nil || listed > 0:
		return err
	case page.Unknown != "":
		return errors.New(page.Unknown)
	}
	a.notef("Nothing matches. The history of %s runs from seq %d to %d.", p.name, p.oldest, p.latest)
	return nil
}

// listMatches prints page after page, and returns the last.
func (a *app) listMatches(ctx context.Context, f *logFlags, nextPage pager) (page search.Page, listed uint, err error) {
	var bar *progress
	defer func() { bar.stop() }()
	for more := true; more; more = page.Cursor != 0 && (f.limit == 0 || listed < f.limit) {
		room := uint(search.MaxLimit)
		if f.limit > 0 {
			room = min(room, f.limit-listed)
		}
		f.query.Set("limit", strconv.FormatUint(uint64(room), 10))
		cursor := page.Cursor
		page, err = nextPage(f.query)
		if err != nil {
			return page, listed, interruptedAt(ctx, cursor, err)
		}
		if len(page.Matches) > 0 {
			bar.stop()
			bar = nil
		}
		for i := range page.Matches {
			a.printMatch(&page.Matches[i], f.json)
		}
		if err := a.flush(); err != nil {
			return page, listed, err
		}
		listed += uint(len(page.Matches))
		f.query.Set("cursor", strconv.FormatUint(page.Cursor, 10))
		if page.Cursor != 0 {
			if bar == nil {
				bar = a.startScan(page.Last-page.First+1, true)
			}
			bar.setInputs(searched(&page, f.newest))
		}
	}
	return page, listed, nil
}

// searched returns how many inputs are behind a page's cursor.
func searched(page *search.Page, newestFirst bool) uint64 {
	if newestFirst {
		return page.Last - page.Cursor
	}
	return page.Cursor - page.First
}

func (a *app) printMatch(m *search.Match, asJSON bool) {
	if asJSON {
		a.printJSON(m)
		return
	}
	when := ""
	if !m.Time.IsZero() {
		when = m.Time.Local().Format(time.DateTime) + "  "
	}
	what := m.Type
	if m.Story != "" {
		what += ": " + m.Story
	}
	fmt.Fprintf(a.out, "%s  %s  %s\n", a.style.Dim(fmt.Sprintf("%sseq %d  tick %d", when, m.Seq, m.Tick)), a.style.Bold(senderName(m.Sender)), a.style.Plain(what))
}

func senderName(s history.Sender) string {
	switch {
	case s.Operator && s.By != "":
		return "(operator as " + s.By + ")"
	case s.Operator:
		return "(operator)"
	}
	return cmp.Or(s.By, "(clock)")
}
