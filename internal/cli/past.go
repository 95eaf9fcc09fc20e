package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sandboxctl/sandboxctl/engine"
	"github.com/sandboxctl/sandboxctl/internal/hosting/client"
	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/search"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
	"github.com/sandboxctl/sandboxctl/internal/hosting/wire"
)

// A past is a world's history, from oldest to latest.
type past struct {
	history.Past
	library        *history.Library
	name           string
	oldest, latest uint64

	// One of these is given.
	client *client.Client
	store  *store.DB
}

func (f *servedFlags) openPast(ctx context.Context, library *history.Library) (*past, error) {
	if f.server != "" {
		c, _, err := f.connect(ctx, f.world, f.folder())
		if err != nil {
			return nil, err
		}
		return remotePast(ctx, c, library)
	}
	db, world, err := openStored(ctx, f.location(), cmp.Or(f.world, wire.DefaultWorld), store.Options{})
	if err != nil {
		return nil, err
	}
	p := &past{Past: history.Archive{Store: db, World: world.ID, Library: library}, library: library, name: world.Name, latest: world.Head, store: db}
	p.oldest, err = db.Oldest(ctx, world.ID)
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func remotePast(ctx context.Context, c *client.Client, library *history.Library) (*past, error) {
	world, err := c.Describe(ctx)
	return &past{Past: client.Archive{Client: c, Library: library}, library: library, name: c.World, oldest: world.Oldest, latest: world.Seq, client: c}, err
}

func (p *past) close() {
	if p.store != nil {
		_ = p.store.Close() // what was written is durable
	}
}

func (p *past) checkRange(from, to uint64) error {
	for _, seq := range []uint64{to, from} {
		if seq < p.oldest || seq > p.latest {
			return fmt.Errorf("the history of %s runs from seq %d to %d, so it has no %d", p.name, p.oldest, p.latest, seq)
		}
	}
	if from > to {
		return fmt.Errorf("the range starts at seq %d, which is after its end at %d", from, to)
	}
	return nil
}

func (p *past) stateAt(ctx context.Context, seq uint64) (history.State, error) {
	if err := p.checkRange(seq, seq); err != nil {
		return history.State{}, err
	}
	return p.At(ctx, seq)
}

// A pager returns the page of a search that a query names.
type pager func(query url.Values) (search.Page, error)

// searcher takes a range that has been checked.
func (p *past) searcher(ctx context.Context, from, to uint64) (pager, error) {
	archive, isStored := p.Past.(history.Archive)
	if !isStored {
		return func(query url.Values) (search.Page, error) { return p.client.Search(ctx, query, from, to) }, nil
	}
	latest, err := p.At(ctx, p.latest)
	inputs := search.History{Archive: archive, First: max(from, p.oldest+1), Last: to, Latest: latest}
	return func(values url.Values) (search.Page, error) {
		query, err := search.ParseQuery(values)
		if err != nil {
			return search.Page{}, err
		}
		return inputs.Search(ctx, query)
	}, err
}

// checkIsFree refuses the name of a world that is beside this one already.
func (p *past) checkIsFree(ctx context.Context, name string) (err error) {
	taken := false
	if p.store != nil {
		_, err = p.store.World(ctx, name)
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		taken = err == nil
	} else {
		var list wire.Worlds
		list, err = p.client.Worlds(ctx)
		for _, world := range list.Worlds {
			taken = taken || world.Name == name
		}
	}
	if taken {
		return fmt.Errorf("%q: %w", name, store.ErrExists)
	}
	return err
}

// fork makes a state the start of a new world beside this one.
func (p *past) fork(ctx context.Context, name string, state history.State) error {
	if p.store != nil {
		return history.Create(ctx, p.store, name, state)
	}
	var saved bytes.Buffer
	if err := state.Save(&saved); err != nil {
		return err
	}
	return p.client.CreateFromSave(ctx, name, saved.Bytes())
}

func seqFlag(command *cobra.Command, seq *engine.Optional[uint64], name, usage string) {
	command.Flags().Func(name, usage, func(text string) error {
		n, err := strconv.ParseUint(text, 10, 63)
		*seq = engine.Some(n)
		if err != nil {
			return errors.New("a seq is a whole number, 0 or more")
		}
		return nil
	})
	completeFlag(command, name, cobra.NoFileCompletions)
}

// scan runs work that goes from one seq to another and says which it has reached. It shows the progress, and Ctrl-C
// ends the work's context. The work is quiet if it prints nothing meanwhile.
func (a *app) scan(ctx context.Context, from, to uint64, quiet bool, work func(ctx context.Context, reach func(seq uint64)) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	bar := a.startScan(to-from, quiet)
	defer bar.stop()
	reached := from
	err := work(ctx, func(seq uint64) {
		reached = max(reached, seq)
		bar.setInputs(reached - from)
	})
	return interruptedAt(ctx, reached, err)
}

// interruptedAt words the error of a scan, if the user has stopped it.
func interruptedAt(ctx context.Context, seq uint64, err error) error {
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("interrupted at seq %d", seq)
	}
	return err
}
