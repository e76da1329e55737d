package xgboost

import (
	"encoding/binary"
	"errors"
	"math"
	"strconv"
	"strings"
)

// A tree's lists are nearly all of a file. So they are lifted out before the rest is decoded as
// JSON, and read later, in parallel. In UBJSON each has numbers of one type, which a marker names.
var packedLists = map[string]struct {
	marker byte
	read   func(t *tree, l *list)
}{
	"left_children":    {'l', func(t *tree, l *list) { t.Left = integers[int](l) }},
	"right_children":   {'l', func(t *tree, l *list) { t.Right = integers[int](l) }},
	"split_indices":    {'l', func(t *tree, l *list) { t.Feature = integers[int32](l) }},
	"parents":          {'l', func(*tree, *list) {}},
	"split_conditions": {'d', func(t *tree, l *list) { t.Condition = l.floats() }},
	"sum_hessian":      {'d', func(t *tree, l *list) { t.Cover = l.floats() }},
	"loss_changes":     {'d', func(t *tree, l *list) { t.Gain = l.floats() }},
	"default_left":     {'U', func(t *tree, l *list) { t.DefaultLeft = l.flags() }},
	"split_type":       {'U', func(t *tree, l *list) { t.Categorical = l.flags() }},
	"base_weights": {'d', func(t *tree, l *list) {
		if t.Params.LeafSize > 1 {
			t.BaseWeights = l.floats()
		}
	}},
}

// A list is numbers that are not yet read: big-endian, or as text with commas between.
type list struct {
	key    string
	items  []byte
	count  int
	isText bool
	err    error
}

// packed has the lists of each object that holds any.
type packed [][]list

// add gives an object a list. The object's number is 0 until it has one.
func (p *packed) add(object *int, l list) {
	if *object == 0 {
		*p = append(*p, make([]list, 0, len(packedLists)))
		*object = len(*p)
	}
	(*p)[*object-1] = append((*p)[*object-1], l)
}

func (p packed) of(t *tree) []list {
	if 0 < t.Packed && t.Packed <= len(p) {
		return p[t.Packed-1]
	}
	return nil
}

// nodes counts a tree's, whether or not its lists are packed.
func (p packed) nodes(t *tree) int {
	nodes := len(t.Left)
	for _, l := range p.of(t) {
		if l.key == "left_children" {
			nodes = max(nodes, l.count)
		}
	}
	return nodes
}

// unpack gives a tree its lists.
func (p packed) unpack(t *tree) error {
	for _, l := range p.of(t) {
		if packedLists[l.key].read(t, &l); l.err != nil {
			return errors.New("its " + l.key + " is damaged")
		}
	}
	return nil
}

// parse reads a list that is text.
func parse[T any](l *list, item func(string) (T, error)) []T {
	values, rest := make([]T, l.count), string(l.items)
	for i := 0; i < len(values) && l.err == nil; i++ {
		var text string
		text, rest, _ = strings.Cut(rest, ",")
		values[i], l.err = item(strings.TrimSpace(text))
	}
	return values
}

func integers[T int | int32](l *list) []T {
	if l.isText {
		return parse(l, func(text string) (T, error) {
			n, err := strconv.ParseInt(text, 10, 32)
			return T(n), err
		})
	}
	values := make([]T, l.count)
	for i := range values {
		values[i] = T(int32(binary.BigEndian.Uint32(l.items[4*i:])))
	}
	return values
}

func (l *list) floats() []float64 {
	if l.isText {
		return parse(l, func(text string) (float64, error) {
			x, err := strconv.ParseFloat(text, 64)
			return withoutNaN(x), err
		})
	}
	values := make([]float64, l.count)
	for i := range values {
		values[i] = withoutNaN(float64(math.Float32frombits(binary.BigEndian.Uint32(l.items[4*i:]))))
	}
	return values
}

// withoutNaN takes NaN for +Inf, as [decode] does.
func withoutNaN(x float64) float64 {
	if math.IsNaN(x) {
		return math.Inf(1)
	}
	return x
}

func (l *list) flags() []flag {
	if l.isText {
		return parse(l, func(text string) (flag, error) {
			set, err := strconv.ParseBool(text)
			return flag(set), err
		})
	}
	values := make([]flag, l.count)
	for i, item := range l.items {
		values[i] = item == 1
	}
	return values
}
