package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// Objects is the syntax of JSON Lines. It also takes the bare NaN and Infinity that Python writes.
type objects struct {
	key string
	// names has the keys known so far, and places the position of each.
	names  []string
	places map[string]int

	// fresh has the first line and position of each key met since.
	fresh map[string][2]int
	lock  sync.Mutex
}

// layOutObjects takes the columns from the head. Its scan starts again if later lines have more.
func (f *recordFile) layOutObjects(head chunk) (scan, error) {
	o := &objects{key: f.Key, places: map[string]int{}, fresh: map[string][2]int{}}
	f.syntax, f.padded = o, true
	adopt := func() error {
		names := slices.SortedFunc(maps.Keys(o.fresh), func(a, b string) int {
			return cmp.Or(o.fresh[a][0]-o.fresh[b][0], o.fresh[a][1]-o.fresh[b][1])
		})
		for _, name := range names {
			o.places[name], o.names = len(o.names), append(o.names, name)
		}
		clear(o.fresh)
		return f.addColumns(names)
	}
	err := o.records(head, func(_ []field, line int) error {
		if line > head.line+headRecords && len(o.fresh) > 0 {
			return errEnough
		}
		return nil
	})
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	} else if len(o.fresh) == 0 {
		return nil, errors.New("its first lines have no keys")
	}
	return func(ctx context.Context, kept *collector) error {
		if err := f.scan(ctx, kept); err != nil || len(o.fresh) == 0 {
			return err
		}
		return cmp.Or(adopt(), errAgain)
	}, adopt()
}

func (o *objects) cut(text []byte) (length, lines int) { return wholeLines(text) }

func (o *objects) records(c chunk, visit func([]field, int) error) error {
	if err := checkText(c, o.key); err != nil {
		return err
	}
	fields, lines, line := make([]field, len(o.names)), make([]int, len(o.names)), c.line-1
	for text := range bytes.Lines(c.text) {
		line++
		l := jsonLine{text: bytes.TrimSpace(text)}
		if len(l.text) == 0 {
			continue
		}
		clear(fields)
		ok := l.take('{')
		for i, more := 0, ok && !l.take('}'); more; i++ {
			var name []byte
			var value field
			if name, ok = l.quoted(); ok && l.take(':') {
				value, ok = l.value()
			} else {
				ok = false
			}
			if !ok {
				break
			}
			j, err := o.placeOf(name, line, i)
			if err != nil {
				return err
			} else if j >= 0 && lines[j] == line {
				return fmt.Errorf("line %d has the key %s twice; remove one", line, cite(o.names[j]))
			} else if j >= 0 {
				fields[j], lines[j] = value, line
			}
			more = l.take(',')
			ok = more || l.take('}')
		}
		if !ok || l.at < len(l.text) {
			return fmt.Errorf("line %d is not one whole JSON object, from byte %d on; JSON Lines has one on each line", line, l.at+1)
		}
		if err := visit(fields, line); err != nil {
			return err
		}
	}
	return nil
}

// placeOf returns the column of a line's ith key, or notes a new one and returns -1.
func (o *objects) placeOf(key []byte, line, i int) (int, error) {
	if i < len(o.names) && o.names[i] == string(key) {
		return i, nil
	}
	key = norm.NFC.Bytes(key)
	if j, known := o.places[string(key)]; known {
		return j, nil
	}
	o.lock.Lock()
	defer o.lock.Unlock()
	if first, met := o.fresh[string(key)]; !met || line < first[0] {
		o.fresh[string(key)] = [2]int{line, i}
	}
	if len(o.fresh) > maxColumns {
		return -1, errTooWide
	}
	return -1, nil
}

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
