package history

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"
	"weak"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sandboxctl/sandboxctl/internal/hosting/memory"
	"github.com/sandboxctl/sandboxctl/internal/packs/loader"
	"github.com/sandboxctl/sandboxctl/internal/packs/save"
	"github.com/sandboxctl/sandboxctl/internal/text/diag"
	"github.com/sandboxctl/sandboxctl/scripting"
)

// Packs are loaded rules with their source.
type Packs struct {
	*loader.Set
	Saved  []save.Pack
	JSON   []byte // of Saved
	Digest string // of JSON
}

// A Library loads packs, once for all the worlds that have the same source. It is safe for concurrent use.
type Library struct {
	Log  func(scripting.LogEntry) // may be nil
	Gate scripting.Gate           // may be nil; its refusals come back as errors

	mu     sync.Mutex
	loaded map[string]weak.Pointer[Packs] // by digest
}

// Adopt returns the Packs for a set that has loaded without errors.
func (l *Library) Adopt(set *loader.Set) *Packs {
	packs := &Packs{Set: set, Saved: save.PacksOf(set)}
	packs.JSON, packs.Digest = encodePacks(packs.Saved)
	l.mu.Lock()
	defer l.mu.Unlock()
	if known := l.loaded[packs.Digest].Value(); known != nil {
		return known
	}
	if l.loaded == nil {
		l.loaded = map[string]weak.Pointer[Packs]{}
	}
	l.loaded[packs.Digest] = weak.Make(packs)
	return packs
}

func encodePacks(saved []save.Pack) (text []byte, digest string) {
	text, _ = json.Marshal(saved, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // plain data
	sum := sha256.Sum256(text)
	return text, hex.EncodeToString(sum[:16])
}

func (l *Library) known(digest string) *Packs {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loaded[digest].Value()
}

// All returns the packs that some world or reader still holds.
func (l *Library) All() (all []*Packs) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for digest, pointer := range l.loaded {
		if packs := pointer.Value(); packs != nil {
			all = append(all, packs)
		} else {
			delete(l.loaded, digest)
		}
	}
	return all
}

// Load builds packs from their source. The error is a [diag.Problems].
func (l *Library) Load(saved []save.Pack) (*Packs, error) {
	_, digest := encodePacks(saved)
	if packs := l.known(digest); packs != nil {
		return packs, nil
	}
	packs, _, err := l.Build(save.Sources(saved))
	return packs, err
}

// Build is Load for sources that have been read, with the problems found in reading them. If they load, it also returns the warnings.
func (l *Library) Build(sources []*loader.Source, problems diag.Problems) (_ *Packs, warnings diag.Problems, err error) {
	defer memory.Catch(&err)
	if len(sources) == 0 {
		return nil, nil, diag.Problems{{Pos: diag.Pos{File: "packs"}, Message: "there are none"}}
	}
	set, found := loader.BuildWith(sources, scripting.Options{Log: l.Log, Gate: l.Gate})
	problems = append(problems, found...)
	problems.Sort()
	if problems.HasErrors() {
		return nil, nil, problems
	}
	return l.Adopt(set), problems, nil
}

func (l *Library) loadJSON(text []byte) (*Packs, error) {
	var saved []save.Pack
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, fmt.Errorf("the stored packs are damaged: %w", err)
	}
	return l.Load(saved)
}
