package share

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A document is a text file that is edited as UTF-8 with LF, and written back with its own encoding and line ends.
type document struct {
	text   string
	edited bool

	encoding encoding.Encoding
	ends     []string // what each LF stands for
	tail     string   // a final Ctrl-Z
}

var lineEnd = regexp.MustCompile(`\r{0,2}\n|\r`)

// newDocument takes a file that package textfile accepts.
func newDocument(data []byte) *document {
	d := &document{encoding: unicode.UTF8}
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		d.encoding = unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		d.encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		d.encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	decoded, _ := d.encoding.NewDecoder().Bytes(data) // the file is sound
	text := strings.TrimRight(string(decoded), "\x1a")
	d.tail = string(decoded[len(text):])
	d.ends = lineEnd.FindAllString(text, -1)
	d.text = lineEnd.ReplaceAllString(text, "\n")
	return d
}

// replace changes the text between two offsets. New lines end as the first one does.
func (d *document) replace(start, end int, text string) {
	usual := "\n"
	if len(d.ends) > 0 {
		usual = d.ends[0]
	}
	first := strings.Count(d.text[:start], "\n")
	last := first + strings.Count(d.text[start:end], "\n")
	d.ends = slices.Replace(d.ends, first, last, slices.Repeat([]string{usual}, strings.Count(text, "\n"))...)
	d.text = d.text[:start] + text + d.text[end:]
	d.edited = true
}

func (d *document) insert(at int, text string) { d.replace(at, at, text) }

// insertLines puts whole lines at the start of a line, or at the end of a file that may lack its last line end.
func (d *document) insertLines(at int, lines string) {
	if at > 0 && d.text[at-1] != '\n' {
		lines = "\n" + lines
	}
	d.insert(at, lines)
}

// cut removes some text, and its line too if nothing else is on it.
func (d *document) cut(start, end int) {
	before := d.text[d.lineStart(start):start]
	after := d.text[end:d.nextLine(end)]
	if strings.TrimSpace(before+after) == "" {
		d.replace(start-len(before), end+len(after), "")
		return
	}
	if strings.HasSuffix(before, "[") || strings.TrimRight(before, " \t") != before || before == "" {
		end += len(after) - len(strings.TrimLeft(after, " \t"))
	}
	d.replace(start, end, "")
}

func (d *document) lineStart(at int) int { return strings.LastIndexByte(d.text[:at], '\n') + 1 }

// nextLine returns the start of the line after the one that holds an offset, or the end of the text.
func (d *document) nextLine(at int) int {
	if i := strings.IndexByte(d.text[at:], '\n'); i >= 0 {
		return at + i + 1
	}
	return len(d.text)
}

func (d *document) bytes() []byte {
	var text bytes.Buffer
	for i, line := range strings.Split(d.text, "\n") {
		text.WriteString(line)
		if i < len(d.ends) {
			text.WriteString(d.ends[i])
		}
	}
	text.WriteString(d.tail)
	data, _ := d.encoding.NewEncoder().Bytes(text.Bytes()) // Unicode has room for any text
	return data
}
