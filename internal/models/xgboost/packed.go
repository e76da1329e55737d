package xgboost

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A listKind is one of a tree's lists. In UBJSON it has numbers of one type, which a marker names.
type listKind struct {
	key    string
	marker byte
	read   func(t *tree, r *listReader)
}

// A tree's lists are nearly all of a file. So they are lifted out before the rest is decoded as JSON, and read later, in parallel.
var listKinds = []listKind{
	{"left_children", 'l', func(t *tree, r *listReader) { t.Left = r.integers() }},
	{"right_children", 'l', func(t *tree, r *listReader) { t.Right = r.integers() }},
	{"split_indices", 'l', func(t *tree, r *listReader) { t.Feature = r.integers() }},
	{"parents", 'l', func(*tree, *listReader) {}},
	{"split_conditions", 'd', func(t *tree, r *listReader) { t.Condition = r.floats() }},
	{"sum_hessian", 'd', func(t *tree, r *listReader) { t.Cover = r.floats() }},
	{"loss_changes", 'd', func(t *tree, r *listReader) { t.Gain = r.floats() }},
	{"default_left", 'U', func(t *tree, r *listReader) { t.DefaultLeft = r.flags() }},
	{"split_type", 'U', func(t *tree, r *listReader) { t.Categorical = r.flags() }},
	{"base_weights", 'd', func(t *tree, r *listReader) {
		if t.Params.LeafSize > 1 {
			t.BaseWeights = r.floats()
		}
	}},
}

// kindOf returns nil for the key of anything else.
func kindOf(key []byte) *listKind {
	for i := range listKinds {
		if listKinds[i].key == string(key) {
			return &listKinds[i]
		}
	}
	return nil
}

// A list is numbers that are not yet read: big-endian, or as text with commas between.
type list struct {
	*listKind
	items  []byte
	count  int
	isText bool
}

// packed has the lists of each object that holds any.
type packed [][]list

// add gives an object a list. The object's number is 0 until it has one.
func (p *packed) add(object *int, l list) {
	if *object == 0 {
		*p = append(*p, make([]list, 0, len(listKinds)))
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

// A listReader unpacks one tree after another into the same memory.
type listReader struct {
	tree tree
	// list is the one in hand.
	list
	err error

	integerRoom []int32
	floatRoom   []float64
	flagRoom    []flag
}

// unpack returns a tree with its lists, which last until the next call.
func (r *listReader) unpack(t *tree, lists []list) (*tree, error) {
	*r = listReader{tree: *t, integerRoom: r.integerRoom[:0], floatRoom: r.floatRoom[:0], flagRoom: r.flagRoom[:0]}
	for _, r.list = range lists {
		if r.read(&r.tree, r); r.err != nil {
			return nil, errors.New("its " + r.key + " is damaged")
		}
	}
	return &r.tree, nil
}

func take[T any](room *[]T, count int) []T {
	used := len(*room)
	*room = slices.Grow(*room, count)[:used+count]
	return slices.Clip((*room)[used:])
}

// parse reads a list that is text.
func (r *listReader) parse[T any](values []T, item func(string) (T, error)) []T {
	rest := string(r.items)
	for i := 0; i < len(values) && r.err == nil; i++ {
		var text string
		text, rest, _ = strings.Cut(rest, ",")
		values[i], r.err = item(strings.TrimSpace(text))
	}
	return values
}

func (r *listReader) integers() []int32 {
	values, items := take(&r.integerRoom, r.count), r.items
	if r.isText {
		return r.parse(values, func(text string) (int32, error) {
			n, err := strconv.ParseInt(text, 10, 32)
			return int32(n), err
		})
	}
	for i := range values {
		values[i] = int32(binary.BigEndian.Uint32(items[4*i : 4*i+4]))
	}
	return values
}

func (r *listReader) floats() []float64 {
	values, items := take(&r.floatRoom, r.count), r.items
	if r.isText {
		return r.parse(values, func(text string) (float64, error) {
			x, err := strconv.ParseFloat(text, 64)
			return withoutNaN(x), err
		})
	}
	for i := range values {
		values[i] = withoutNaN(float64(math.Float32frombits(binary.BigEndian.Uint32(items[4*i : 4*i+4]))))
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

func (r *listReader) flags() []flag {
	values := take(&r.flagRoom, r.count)
	if r.isText {
		return r.parse(values, func(text string) (flag, error) {
			set, err := strconv.ParseBool(text)
			return flag(set), err
		})
	}
	for i, item := range r.items {
		values[i] = item == 1
	}
	return values
}
