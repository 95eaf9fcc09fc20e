package engine

import (
	"errors"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/sandboxctl/sandboxctl/internal/text/rawjson"
	"github.com/sandboxctl/sandboxctl/internal/text/suggest"
)

var (
	textFormat        = format[string]{"string", (*codec).decodeText, (*codec).encodeText}
	numberFormat      = format[float64]{"number", (*codec).decodeNumber, (*codec).encodeNumber}
	wholeFormat       = format[int]{"integer", (*codec).decodeInt, (*codec).encodeInt}
	positionFormat    = format[Position]{"position", (*codec).decodePosition, (*codec).encodePosition}
	durationFormat    = format[Duration]{"duration", (*codec).decodeDuration, (*codec).encodeDuration}
	objectTableFormat = format[Table]{"object", (*codec).decodeTable, (*codec).encodeTable}
	itemIDFormat      = nullable(textFormat, func(id string) bool { return id == "" })
)

func (c *codec) decodeText(name string, raw rawjson.Value) string {
	if !c.expect(name, raw, rawjson.String, "a string") {
		return ""
	}
	return c.recent.text(raw.Text())
}

// recentTexts holds short texts that have been decoded. Requests name the same few IDs again and again,
// and sharing them spares an allocation for each.
type recentTexts [256]string

func (r *recentTexts) text(bytes []byte) string {
	if len(bytes) > shortID {
		return string(bytes)
	}
	var hash uint8
	for _, b := range bytes {
		hash = 31*hash + b
	}
	if r[hash] != string(bytes) {
		r[hash] = string(bytes)
	}
	return r[hash]
}

func (c *codec) checkText(name, text string) {
	if !utf8.ValidString(text) {
		c.refuse("%s is not UTF-8 text", name)
	}
	c.bytes += int64(len(text))
}

func (c *codec) encodeText(name, text string) Value {
	c.checkText(name, text)
	if c.purpose == checking {
		return nil
	}
	return String(text)
}

func (c *codec) decodeNumber(name string, raw rawjson.Value) float64 {
	if !c.expect(name, raw, rawjson.Number, "a number") {
		return 0
	}
	f, err := raw.Float()
	if err != nil {
		c.refuse("%s is %s, which is too large for a number", name, raw.Describe())
	}
	return f
}

func (c *codec) encodeNumber(name string, f float64) Value {
	if !finite(f) {
		c.refuse("%s is %v; it must be a finite number", name, f)
	}
	if c.purpose == checking {
		return nil
	}
	return Number(unsignedZero(f))
}

func (c *codec) decodeWhole(name string, raw rawjson.Value) int64 {
	if !c.expect(name, raw, rawjson.Number, "a whole number") {
		return 0
	}
	n, err := raw.Whole()
	if errors.Is(err, rawjson.ErrFraction) {
		c.mismatch(name, raw, "a whole number")
	} else if err != nil {
		c.refuse("%s is %s; the limit for a whole number is ±2^53", name, raw.Describe())
	}
	return n
}

// decodeInt saturates where int has 32 bits. Every limit on an int field is smaller than that.
func (c *codec) decodeInt(name string, raw rawjson.Value) int {
	return int(min(max(c.decodeWhole(name, raw), math.MinInt), math.MaxInt))
}

func (c *codec) encodeWhole(name string, n int64) Value {
	if n < -MaxWhole || n > MaxWhole {
		c.refuse("%s is %d; the limit for a whole number is ±2^53", name, n)
	}
	return Number(n)
}

func (c *codec) encodeInt(name string, n int) Value { return c.encodeWhole(name, int64(n)) }

func (c *codec) decodePosition(name string, raw rawjson.Value) Position {
	const wanted = "a list of two numbers, [x, y]"
	var xy [2]float64
	if !c.expect(name, raw, rawjson.List, wanted) {
		return Position{}
	}
	count := 0
	for item := range raw.Elements() {
		if item.Kind() != rawjson.Number {
			c.fail(item, "%q must be %s, but it holds %s", name, wanted, item.Describe())
		} else if count < len(xy) {
			xy[count] = c.decodeNumber(name, item)
		}
		count++
	}
	if count != len(xy) {
		c.fail(raw, "%q must be %s, but it has %d", name, wanted, count)
	}
	return Position{xy[0], xy[1]}
}

func (c *codec) encodePosition(name string, p Position) Value {
	x := c.encodeNumber(name, p.X)
	y := c.encodeNumber(name, p.Y)
	if c.purpose == checking {
		return nil
	}
	return NewList(x, y)
}

func (c *codec) decodeDuration(name string, raw rawjson.Value) Duration {
	if raw.Kind() == rawjson.Number {
		return Duration(c.decodeWhole(name, raw))
	}
	if !c.expect(name, raw, rawjson.String, `a number of ticks, "till_death" or "permanent"`) {
		return 0
	}
	keyword := string(raw.Text())
	duration, ok := ParseDuration(keyword)
	if !ok && isJSONNumber(keyword) {
		c.mismatch(name, raw, "a number without quotes")
	} else if !ok {
		c.refuse("unknown %s %q%s", name, keyword, suggest.Choices(keyword, durationKeywords))
	}
	return duration
}

func isJSONNumber(text string) bool {
	raw, err := new(rawjson.Tree).Parse([]byte(text), 0)
	return err == nil && raw.Kind() == rawjson.Number
}

func (c *codec) encodeDuration(name string, d Duration) Value {
	if ticks, counted := d.Ticks(); counted {
		return c.encodeWhole(name, ticks)
	}
	return d.value()
}

func (c *codec) decodeTable(name string, raw rawjson.Value) Table {
	table, _ := FieldDef{Type: "object"}.decode(c, name, raw).(Table)
	return table
}

func (c *codec) encodeTable(name string, t Table) Value {
	if checkAttachable(t) != nil || !survivesJSON(t) {
		c.refuse("%s must hold only what JSON can carry, at most %d deep", name, MaxDataDepth)
	}
	c.bytes += t.memory()
	return t
}

// nullable writes the zero T as null.
func nullable[T any](f format[T], isZero func(T) bool) format[T] {
	return format[T]{
		kind: f.kind,
		decode: func(c *codec, name string, raw rawjson.Value) (value T) {
			if raw.Kind() != rawjson.Null {
				value = f.decode(c, name, raw)
				if isZero(value) {
					c.refuse("%s names no item; an empty slot is null", name)
				}
			}
			return value
		},
		encode: func(c *codec, name string, value T) Value {
			if isZero(value) {
				return Null{}
			}
			return f.encode(c, name, value)
		},
	}
}

func listFormat[T any](f format[T]) format[[]T] {
	return format[[]T]{
		kind: "list",
		decode: func(c *codec, name string, raw rawjson.Value) (items []T) {
			if raw.Kind() != rawjson.Null && c.expect(name, raw, rawjson.List, "a list") {
				for item := range raw.Elements() {
					items = append(items, f.decode(c, name, item))
				}
			}
			return items
		},
		encode: func(c *codec, name string, items []T) Value {
			c.bytes += listItemBytes * int64(len(items))
			return listOf(slices.Values(items), func(item T) Value { return f.encode(c, name, item) })
		},
	}
}

// objectFormat is the format of a struct whose fields the given function passes.
func objectFormat[T any](fields func(*codec, *T)) format[T] {
	return format[T]{
		kind: "object",
		decode: func(c *codec, name string, raw rawjson.Value) (value T) {
			outer := c.enter(name, raw)
			fields(c, &value)
			c.leave()
			c.object = outer
			return value
		},
		encode: func(c *codec, _ string, value T) Value {
			outer := c.table
			c.table = Table{}
			fields(c, &value)
			inner := c.table
			c.table = outer
			return inner
		},
	}
}

func stackFormat() format[StackSpec] {
	return nullable(objectFormat(func(c *codec, s *StackSpec) {
		required(c, "item", &s.Item, textFormat)
		optional(c, "count", &s.Count, wholeFormat)
		optionalList(c, "slots", &s.Slots, stackFormat())
		optionalNonZero(c, "label", &s.Label, textFormat)
		optional(c, "bar", &s.Bar, numberFormat)
		optionalNonZero(c, "data", &s.Data, objectTableFormat)
		optionalList(c, "enchantments", &s.Enchantments, objectFormat(func(c *codec, e *EffectSpec) {
			required(c, "effect", &e.Effect, textFormat)
			optional(c, "value", &e.Value, numberFormat)
		}))
	}), StackSpec.isEmptySlot)
}
