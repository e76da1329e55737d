package source

import (
	"bytes"
	"encoding/json"
	"math/bits"

	"dossier/internal/num"
)

// A jsonLine is read from the front.
type jsonLine struct {
	text []byte
	at   int
}

// peek returns the next byte that is no space, or 0 at the end.
func (l *jsonLine) peek() byte {
	for ; l.at < len(l.text); l.at++ {
		if c := l.text[l.at]; c != ' ' && c != '\t' {
			return c
		}
	}
	return 0
}

func (l *jsonLine) take(c byte) bool {
	if l.peek() != c {
		return false
	}
	l.at++
	return true
}

func (l *jsonLine) takeAll(text string) bool {
	l.peek()
	if end := l.at + len(text); end > len(l.text) || string(l.text[l.at:end]) != text {
		return false
	}
	l.at += len(text)
	return true
}

// quoted reads a string, and trims it.
func (l *jsonLine) quoted() (text []byte, ok bool) {
	if l.peek() != '"' {
		return nil, false
	}
	start, escaped := l.at, false
	for end := start + 1; end < len(l.text); end++ {
		switch c := l.text[end]; {
		case c == '\\':
			end, escaped = end+1, true
		case c == '"' && escaped:
			var plain string
			err := json.Unmarshal(l.text[start:end+1], &plain)
			l.at = end + 1
			return bytes.TrimSpace([]byte(plain)), err == nil
		case c == '"':
			l.at = end + 1
			return bytes.TrimSpace(l.text[start+1 : end]), true
		}
	}
	return nil, false
}

var someList = field{[]byte("[…]"), nested}

func (l *jsonLine) value() (f field, ok bool) {
	switch l.peek() {
	case '"':
		f.text, ok = l.quoted()
		return f, ok
	case '[', '{':
		return someList, l.skipNested()
	}
	if end := l.plainEnd(); end > 0 {
		f, l.at = field{l.text[l.at:end], number}, end
		return f, true
	}
	start, end := l.at, l.at
	for end < len(l.text) && l.text[end] != ',' && l.text[end] != '}' && l.text[end] != ' ' && l.text[end] != '\t' {
		end++
	}
	switch text := l.text[start:end]; string(text) {
	case "null", "NaN":
	case "true", "false":
		f.text = text
	case "Infinity", "-Infinity":
		f = field{text, number}
	default:
		if f = (field{text, number}); !isJSONNumber(text) {
			return f, false
		}
	}
	l.at = end
	return f, true
}

// plainEnd returns the end of a number that is only a sign, digits and a point, or 0. Their lengths vary at random, so it takes eight bytes at a time.
func (l *jsonLine) plainEnd() int {
	digitsFrom := func(at int) int {
		for {
			n := min(bits.TrailingZeros64(nonDigits(wordAt(l.text, at)^'0'*everyByte))/8, len(l.text)-at)
			if at += n; n < 8 {
				return at
			}
		}
	}
	if l.at == len(l.text) {
		return 0
	}
	start := l.at + num.Bit(l.text[l.at] == '-')
	end := digitsFrom(start)
	if end > start && end < len(l.text) && l.text[end] == '.' {
		end = digitsFrom(end + 1)
	}
	if end == start || end == len(l.text) || l.text[end] != ',' && l.text[end] != '}' {
		return 0
	}
	return end
}

func isJSONNumber(text []byte) bool {
	digits, points := bytes.TrimPrefix(text, []byte("-")), 0
	for _, c := range digits {
		if c == '.' {
			points++
		} else if c-'0' > 9 {
			return isDigit(rune(digits[0])) && json.Valid(text)
		}
	}
	return points <= 1 && len(digits) > points
}

func (l *jsonLine) skipNested() bool {
	for depth := 0; ; {
		switch l.peek() {
		case 0:
			return false
		case '"':
			if _, ok := l.quoted(); !ok {
				return false
			}
			continue
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if l.at++; depth == 0 {
			return true
		}
	}
}
