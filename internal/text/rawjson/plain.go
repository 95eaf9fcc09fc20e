package rawjson

// Plain JSON is what programs write for a request: ASCII strings without escapes, numbers without
// exponents, and little nesting. Validating only that is several times faster than the library, which
// judges everything else.
//
// Each function here passes what starts at text[i], and returns the index after it, or notPlain.
const (
	notPlain      = -1
	maxPlainDepth = 16
)

// isPlain reports whether text is one plain value with no space around it.
func isPlain(text []byte) bool { return plainValue(text, 0, 0) == len(text) }

func plainValue(text []byte, i, depth int) int {
	switch at(text, i) {
	case '"':
		return plainString(text, i)
	case '{':
		return plainParts(text, i, depth+1, '}')
	case '[':
		return plainParts(text, i, depth+1, ']')
	case 't':
		return plainWord(text, i, "true")
	case 'f':
		return plainWord(text, i, "false")
	case 'n':
		return plainWord(text, i, "null")
	}
	return plainNumber(text, i)
}

// plainParts passes an object or a list.
func plainParts(text []byte, i, depth int, closer byte) int {
	if depth > maxPlainDepth {
		return notPlain
	}
	i = skipSpace(text, i+1)
	if at(text, i) == closer {
		return i + 1
	}
	for {
		if closer == '}' {
			i = skipSpace(text, plainString(text, i))
			if at(text, i) != ':' {
				return notPlain
			}
			i = skipSpace(text, i+1)
		}
		i = skipSpace(text, plainValue(text, i, depth))
		switch at(text, i) {
		case ',':
			i = skipSpace(text, i+1)
		case closer:
			return i + 1
		default:
			return notPlain
		}
	}
}

var plainInString = func() (plain [256]bool) {
	for c := ' '; c <= '~'; c++ {
		plain[c] = c != '"' && c != '\\'
	}
	return plain
}()

func plainString(text []byte, i int) int {
	if at(text, i) != '"' {
		return notPlain
	}
	for i++; i < len(text) && plainInString[text[i]]; {
		i++
	}
	if at(text, i) != '"' {
		return notPlain
	}
	return i + 1
}

func plainWord(text []byte, i int, word string) int {
	if end := i + len(word); end <= len(text) && string(text[i:end]) == word {
		return end
	}
	return notPlain
}

func plainNumber(text []byte, i int) int {
	if at(text, i) == '-' {
		i++
	}
	if at(text, i) == '0' {
		i++
	} else {
		i = plainDigits(text, i)
	}
	if at(text, i) == '.' {
		return plainDigits(text, i+1)
	}
	return i
}

func plainDigits(text []byte, start int) int {
	i := start
	for '0' <= at(text, i) && at(text, i) <= '9' {
		i++
	}
	if i == start {
		return notPlain
	}
	return i
}

func skipSpace(text []byte, i int) int {
	for c := at(text, i); c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r'); c = at(text, i) {
		i++
	}
	return i
}

// at returns text[i], or 0 past the end and at notPlain, so that a failure carries through.
func at(text []byte, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}
