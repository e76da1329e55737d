package onnx

import (
	"errors"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is a protocol buffer whose fields are sound. The numbers used here are those of onnx.proto.
type message struct {
	content []byte
	spans   map[protowire.Number]*span
}

// A span bounds the fields of one number. A forest has millions, so they are not listed.
type span struct{ first, last, count int }

// A field is a number's bits, or else a run of bytes.
type field struct {
	number  protowire.Number
	bits    uint64
	bytes   []byte
	isBytes bool
}

var errDamaged = errors.New("it is damaged or cut short")

// A parser remembers whether any message was damaged.
type parser struct{ err error }

func (p *parser) parse(content []byte) message {
	m := message{content, map[protowire.Number]*span{}}
	var s *span
	for at, number := 0, protowire.Number(-1); at < len(content); {
		f, length := readField(content[at:])
		if length < 0 {
			p.err = errDamaged
			break
		}
		if f.number != number {
			if number = f.number; m.spans[number] == nil {
				m.spans[number] = &span{first: at}
			}
			s = m.spans[number]
		}
		s.last, s.count, at = at, s.count+1, at+length
	}
	return m
}

// readField returns a negative length if the field is damaged.
func readField(content []byte) (f field, length int) {
	number, kind, tag := protowire.ConsumeTag(content)
	if tag < 0 {
		return f, -1
	}
	switch f.number, content = number, content[tag:]; kind {
	case protowire.VarintType:
		f.bits, length = protowire.ConsumeVarint(content)
	case protowire.Fixed32Type:
		var bits uint32
		bits, length = protowire.ConsumeFixed32(content)
		f.bits = uint64(bits)
	case protowire.Fixed64Type:
		f.bits, length = protowire.ConsumeFixed64(content)
	case protowire.BytesType:
		f.bytes, length = protowire.ConsumeBytes(content)
		f.isBytes = true
	default:
		length = -1
	}
	if length < 0 {
		return f, -1
	}
	return f, tag + length
}

func (m message) count(number protowire.Number) int {
	if s := m.spans[number]; s != nil {
		return s.count
	}
	return 0
}

func (m message) all(number protowire.Number) iter.Seq[field] {
	return func(yield func(field) bool) {
		s := m.spans[number]
		if s == nil {
			return
		}
		for at := s.first; at <= s.last; {
			f, length := readField(m.content[at:])
			if at += length; f.number == number && !yield(f) {
				return
			}
		}
	}
}

func (m message) last(number protowire.Number) (f field) {
	if s := m.spans[number]; s != nil {
		f, _ = readField(m.content[s.last:])
	}
	return f
}

func (m message) text(number protowire.Number) string { return string(m.last(number).bytes) }

func (m message) texts(number protowire.Number) []string {
	texts, known := make([]string, 0, m.count(number)), map[string]string{}
	for f := range m.all(number) {
		text, seen := known[string(f.bytes)]
		if !seen {
			text = string(f.bytes)
			known[text] = text
		}
		texts = append(texts, text)
	}
	return texts
}
