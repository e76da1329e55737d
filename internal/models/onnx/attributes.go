package onnx

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"dossier/internal/work"
	"dossier/table"
)

// The element types of a tensor.
const (
	typeFloat  = 1
	typeInt32  = 6
	typeInt64  = 7
	typeString = 8
	typeBool   = 9
	typeDouble = 11
)

// A list is the values of a tensor or an attribute, which are all of one kind.
type list struct {
	numbers []float64
	texts   []string
}

func (l list) values() (values []table.Value) {
	for _, x := range l.numbers {
		values = append(values, table.NumberValue(x))
	}
	for _, text := range l.texts {
		values = append(values, table.TextValue(text))
	}
	return values
}

// varints appends a repeated integer, packed or not.
func (p *parser) varints(values []float64, m message, id protowire.Number) []float64 {
	values = slices.Grow(values, m.count(id))
	for f := range m.all(id) {
		if !f.isBytes {
			values = append(values, float64(int64(f.bits)))
		}
		for rest := f.bytes; len(rest) > 0; {
			bits, n := protowire.ConsumeVarint(rest)
			if n < 0 {
				p.err = errDamaged
				break
			}
			values, rest = append(values, float64(int64(bits))), rest[n:]
		}
	}
	return values
}

// fixed appends repeated little-endian numbers of a type, packed or not.
func fixed(values []float64, m message, id protowire.Number, elementType uint64) []float64 {
	size, number := 8, math.Float64frombits
	switch elementType {
	case typeFloat:
		size, number = 4, func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }
	case typeInt32:
		size, number = 4, func(bits uint64) float64 { return float64(int32(bits)) }
	case typeInt64:
		number = func(bits uint64) float64 { return float64(int64(bits)) }
	case typeBool:
		size, number = 1, func(bits uint64) float64 { return float64(bits) }
	}
	values = slices.Grow(values, m.count(id))
	for f := range m.all(id) {
		if !f.isBytes {
			values = append(values, number(f.bits))
		}
		for at := 0; at+size <= len(f.bytes); at += size {
			var padded [8]byte
			copy(padded[:], f.bytes[at:at+size])
			values = append(values, number(binary.LittleEndian.Uint64(padded[:])))
		}
	}
	return values
}

// tensor returns a tensor's values, flattened, and whether they are float32.
func (p *parser) tensor(t message) (_ list, single bool) {
	elementType := t.last(2).bits
	numbers := fixed(fixed(nil, t, 9, elementType), t, 4, typeFloat)
	numbers = p.varints(p.varints(numbers, t, 5), t, 7)
	return list{fixed(numbers, t, 10, typeDouble), t.texts(6)}, elementType == typeFloat
}

// A node is an operator. Each attribute is a list, whatever its type.
type node struct {
	op              string
	inputs, outputs []string
	attributes      map[string]list
}

// maxAttributes is several times as many as any operator has.
const maxAttributes = 100

func (p *parser) node(m message) *node {
	n := &node{op: m.text(4), inputs: m.texts(1), outputs: m.texts(2), attributes: map[string]list{}}
	if m.count(5) > maxAttributes {
		p.err = errDamaged
		return n
	}
	fields := slices.Collect(m.all(5))
	names, lists, parsers := make([]string, len(fields)), make([]list, len(fields)), make([]parser, len(fields))
	work.Share(len(fields), work.Workers(min(len(fields), len(m.content)>>16)), func(_, i int) { names[i], lists[i] = parsers[i].attribute(fields[i].bytes) })
	for i, name := range names {
		n.attributes[name], p.err = lists[i], cmp.Or(p.err, parsers[i].err)
	}
	return n
}

func (p *parser) attribute(content []byte) (name string, _ list) {
	a := p.parse(content)
	l, _ := p.tensor(p.parse(a.last(5).bytes))
	one := p.varints(fixed(l.numbers, a, 2, typeFloat), a, 3)
	return strings.TrimSuffix(a.text(1), "_as_tensor"), list{p.varints(fixed(one, a, 7, typeFloat), a, 8), slices.Concat(l.texts, a.texts(4), a.texts(9))}
}

// list returns the attribute whose name has the prefix: ONNX ends such names with their type.
func (n *node) list(prefix string) []table.Value {
	for _, name := range slices.Sorted(maps.Keys(n.attributes)) {
		if l := n.attributes[name]; strings.HasPrefix(name, prefix) && len(l.numbers)+len(l.texts) > 0 {
			return l.values()
		}
	}
	return nil
}

func (n *node) value(prefix string, otherwise table.Value) table.Value {
	if values := n.list(prefix); values != nil {
		return values[0]
	}
	return otherwise
}

func (n *node) numbers(name string) []float64 { return n.attributes[name].numbers }

func texts(values []table.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, v.String())
	}
	return texts
}
