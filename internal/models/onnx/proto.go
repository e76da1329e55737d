package onnx

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"

	"dossier/table"
)

// A message is a protocol buffer's fields by number. The numbers used here are those of onnx.proto.
type message map[protowire.Number][]field

// A field is a number's bits, or else a run of bytes.
type field struct {
	bits    uint64
	bytes   []byte
	isBytes bool
}

var errDamaged = errors.New("it is damaged or cut short")

// A parser remembers whether any message was damaged.
type parser struct{ err error }

func (p *parser) parse(content []byte) message {
	m := message{}
	for len(content) > 0 {
		number, kind, n := protowire.ConsumeTag(content)
		if n < 0 {
			p.err = errDamaged
			break
		}
		content = content[n:]
		var f field
		switch kind {
		case protowire.VarintType:
			f.bits, n = protowire.ConsumeVarint(content)
		case protowire.Fixed32Type:
			var bits uint32
			bits, n = protowire.ConsumeFixed32(content)
			f.bits = uint64(bits)
		case protowire.Fixed64Type:
			f.bits, n = protowire.ConsumeFixed64(content)
		case protowire.BytesType:
			f.bytes, n = protowire.ConsumeBytes(content)
			f.isBytes = true
		default:
			n = -1
		}
		if n < 0 {
			p.err = errDamaged
			break
		}
		m[number], content = append(m[number], f), content[n:]
	}
	return m
}

func (m message) last(number protowire.Number) field {
	if len(m[number]) == 0 {
		return field{}
	}
	return m[number][len(m[number])-1]
}

func (m message) text(number protowire.Number) string { return string(m.last(number).bytes) }

func (m message) texts(number protowire.Number) (texts []string) {
	for _, f := range m[number] {
		texts = append(texts, string(f.bytes))
	}
	return texts
}

// The element types of a tensor.
const (
	typeFloat  = 1
	typeInt32  = 6
	typeInt64  = 7
	typeString = 8
	typeBool   = 9
	typeDouble = 11
)

// varints reads a repeated integer, packed or not.
func (p *parser) varints(fields []field) (values []table.Value) {
	for _, f := range fields {
		if !f.isBytes {
			values = append(values, table.NumberValue(float64(int64(f.bits))))
		}
		for rest := f.bytes; len(rest) > 0; {
			bits, n := protowire.ConsumeVarint(rest)
			if n < 0 {
				p.err = errDamaged
				break
			}
			values, rest = append(values, table.NumberValue(float64(int64(bits)))), rest[n:]
		}
	}
	return values
}

// fixed reads repeated little-endian numbers of a type, packed or not.
func (p *parser) fixed(fields []field, elementType uint64) (values []table.Value) {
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
	for _, f := range fields {
		if !f.isBytes {
			values = append(values, table.NumberValue(number(f.bits)))
		}
		for at := 0; at+size <= len(f.bytes); at += size {
			var padded [8]byte
			copy(padded[:], f.bytes[at:at+size])
			values = append(values, table.NumberValue(number(binary.LittleEndian.Uint64(padded[:]))))
		}
	}
	return values
}

func textValues(fields []field) (values []table.Value) {
	for _, f := range fields {
		values = append(values, table.TextValue(string(f.bytes)))
	}
	return values
}

// tensor returns a tensor's values, flattened, and whether they are float32.
func (p *parser) tensor(t message) (values []table.Value, single bool) {
	elementType := t.last(2).bits
	return slices.Concat(p.fixed(t[9], elementType), p.fixed(t[4], typeFloat), p.varints(t[5]), textValues(t[6]), p.varints(t[7]), p.fixed(t[10], typeDouble)), elementType == typeFloat
}

// A node is an operator. Each attribute is a list, whatever its type.
type node struct {
	op              string
	inputs, outputs []string
	attributes      map[string][]table.Value
}

func (p *parser) node(m message) *node {
	n := &node{op: m.text(4), inputs: m.texts(1), outputs: m.texts(2), attributes: map[string][]table.Value{}}
	for _, f := range m[5] {
		a := p.parse(f.bytes)
		tensor, _ := p.tensor(p.parse(a.last(5).bytes))
		n.attributes[strings.TrimSuffix(a.text(1), "_as_tensor")] = slices.Concat(
			p.fixed(a[2], typeFloat), p.varints(a[3]), textValues(a[4]), tensor, p.fixed(a[7], typeFloat), p.varints(a[8]), textValues(a[9]))
	}
	return n
}

// list returns the attribute whose name has the prefix: ONNX ends such names with their type.
func (n *node) list(prefix string) []table.Value {
	for _, name := range slices.Sorted(maps.Keys(n.attributes)) {
		if strings.HasPrefix(name, prefix) && len(n.attributes[name]) > 0 {
			return n.attributes[name]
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

func (n *node) numbers(name string) (numbers []float64) {
	for _, v := range n.attributes[name] {
		numbers = append(numbers, v.Number)
	}
	return numbers
}

func texts(values []table.Value) (texts []string) {
	for _, v := range values {
		texts = append(texts, v.String())
	}
	return texts
}
