package engine

import (
	"errors"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A savedList is a list in a save that is written, and may be read, an item at a time. So saving and loading
// a world take little more memory than the world does.
type savedList[T any] struct {
	items iter.Seq[T] // to write; nil for none

	take func(index int, item *T) error // gets each item that is read
	kept []T                            // the items that were read, if take is nil
}

// saveEach returns the list of a map's entries, as they are saved.
func saveEach[K, V, T any](entries iter.Seq2[K, V], save func(K, V) T) (list savedList[T]) {
	for range entries {
		list.items = func(yield func(T) bool) {
			entries(func(key K, value V) bool { return yield(save(key, value)) })
		}
		break
	}
	return list
}

func (l savedList[T]) IsZero() bool { return l.items == nil }

func (l savedList[T]) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if err := encoder.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	var item T
	for item = range l.items {
		if err := json.MarshalEncode(encoder, &item); err != nil {
			return err
		}
	}
	return encoder.WriteToken(jsontext.EndArray)
}

func (l *savedList[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if l.take == nil {
		return json.UnmarshalDecode(decoder, &l.kept)
	}
	switch start, err := decoder.ReadToken(); {
	case err != nil || start.Kind() == 'n':
		return err
	case start.Kind() != '[':
		return errors.New("expected a list")
	}
	for i := 0; decoder.PeekKind() != ']'; i++ {
		var item T
		if err := json.UnmarshalDecode(decoder, &item); err != nil {
			return err
		}
		if err := l.take(i, &item); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}
