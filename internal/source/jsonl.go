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
	// names has the keys known so far, heads the usual way to write each, and places the position of each.
	names, heads []string
	places       map[string]int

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
			quoted, _ := json.Marshal(name) // a string always encodes
			o.heads = append(o.heads, string(quoted)+":")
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
			var value field
			j, keyed, err := o.readKey(&l, line, i)
			if ok = keyed; ok {
				value, ok = l.value()
			}
			if !ok {
				break
			}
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

// readKey reads a line's ith key with its colon, and returns what placeOf does. Most lines have the same keys in the same order.
func (o *objects) readKey(l *jsonLine, line, i int) (j int, ok bool, err error) {
	if i < len(o.heads) && l.takeAll(o.heads[i]) {
		return i, true, nil
	}
	key, ok := l.quoted()
	if !ok || !l.take(':') {
		return -1, false, nil
	}
	j, err = o.placeOf(key, line, i)
	return j, true, err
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
