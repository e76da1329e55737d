package xgboost

import (
	"bytes"
	"encoding/binary"
	"math"
)

// A tree's lists are nearly all of a UBJSON file, so they are read directly and not by way of JSON.
// Each is packed: big-endian numbers of one type, which a marker names.
var packedLists = map[string]struct {
	marker byte
	width  int
	read   func(t *tree, items []byte)
}{
	"left_children":    {'l', 4, func(t *tree, items []byte) { t.Left = integers[int](items) }},
	"right_children":   {'l', 4, func(t *tree, items []byte) { t.Right = integers[int](items) }},
	"split_indices":    {'l', 4, func(t *tree, items []byte) { t.Feature = integers[int32](items) }},
	"parents":          {'l', 4, func(*tree, []byte) {}},
	"split_conditions": {'d', 4, func(t *tree, items []byte) { t.Condition = floats(items) }},
	"sum_hessian":      {'d', 4, func(t *tree, items []byte) { t.Cover = floats(items) }},
	"loss_changes":     {'d', 4, func(t *tree, items []byte) { t.Gain = floats(items) }},
	"base_weights":     {'d', 4, func(t *tree, items []byte) { t.BaseWeights = floats(items) }},
	"default_left":     {'U', 1, func(t *tree, items []byte) { t.DefaultLeft = flags(items) }},
	"split_type":       {'U', 1, func(t *tree, items []byte) { t.Categorical = flags(items) }},
}

// packed has the lists of each object that holds any.
type packed []packedTree

type packedTree struct {
	// reads give the lists to the tree.
	reads []func(*tree)
	nodes int
}

// pack takes the next value if it is a packed list, or an empty one that can be left out. The object's number is 0 until it has one.
func (t *transcoder) pack(key []byte, object *int) bool {
	if empty := "#L\x00\x00\x00\x00\x00\x00\x00\x00"; len(t.in) >= 3+len(empty) && string(t.in[:2]) == "[$" && string(t.in[3:][:len(empty)]) == empty {
		t.take(3 + len(empty))
		return true
	}
	list, ok := packedLists[string(key)]
	if !ok || !bytes.HasPrefix(t.in, []byte{'[', '$', list.marker, '#'}) {
		return false
	}
	t.take(4)
	items := t.take(list.width * min(max(t.length(), -1), len(t.in)+1))
	if *object == 0 {
		t.packed = append(t.packed, packedTree{})
		*object = len(t.packed)
	}
	own := &t.packed[*object-1]
	if own.reads = append(own.reads, func(to *tree) { list.read(to, items) }); string(key) == "left_children" {
		own.nodes = len(items) / list.width
	}
	return true
}

func (p packed) of(t *tree) packedTree {
	if 0 < t.Packed && t.Packed <= len(p) {
		return p[t.Packed-1]
	}
	return packedTree{}
}

func integers[T int | int32](items []byte) []T {
	values := make([]T, len(items)/4)
	for i := range values {
		values[i] = T(int32(binary.BigEndian.Uint32(items[4*i:])))
	}
	return values
}

// floats takes NaN for +Inf, as it comes out of JSON.
func floats(items []byte) []float64 {
	values := make([]float64, len(items)/4)
	for i := range values {
		if values[i] = float64(math.Float32frombits(binary.BigEndian.Uint32(items[4*i:]))); math.IsNaN(values[i]) {
			values[i] = math.Inf(1)
		}
	}
	return values
}

func flags(items []byte) []flag {
	values := make([]flag, len(items))
	for i, item := range items {
		values[i] = item == 1
	}
	return values
}
