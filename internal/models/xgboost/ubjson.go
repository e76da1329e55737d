package xgboost

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
)

var errUBJSON = errors.New("its UBJSON is damaged or cut short")

// A transcoder rewrites Universal Binary JSON as JSON, so that one decoder serves both of XGBoost's formats.
type transcoder struct {
	in, out []byte
	packed  packed
	failed  bool
}

func fromUBJSON(content []byte) ([]byte, packed, error) {
	t := &transcoder{in: content, out: make([]byte, 0, len(content)/16)}
	if t.value(t.take(1)[0], 0); t.failed {
		return nil, nil, errUBJSON
	}
	return t.out, t.packed, nil
}

// take returns the next bytes. Past the end it fails, and returns zeros.
func (t *transcoder) take(n int) []byte {
	if n < 0 || n > len(t.in) {
		t.failed, t.in = true, nil
		return make([]byte, 8)
	}
	taken := t.in[:n]
	t.in = t.in[n:]
	return taken
}

func (t *transcoder) skip(marker byte) bool {
	if len(t.in) > 0 && t.in[0] == marker {
		t.in = t.in[1:]
		return true
	}
	return false
}

func (t *transcoder) integer(marker byte) int64 {
	switch marker {
	case 'i':
		return int64(int8(t.take(1)[0]))
	case 'U', 'C':
		return int64(t.take(1)[0])
	case 'I':
		return int64(int16(binary.BigEndian.Uint16(t.take(2))))
	case 'l':
		return int64(int32(binary.BigEndian.Uint32(t.take(4))))
	case 'L':
		return int64(binary.BigEndian.Uint64(t.take(8)))
	}
	t.failed = true
	return 0
}

func (t *transcoder) length() int { return int(t.integer(t.take(1)[0])) }

func (t *transcoder) text(text []byte) {
	if !slices.ContainsFunc(text, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' }) {
		t.out = append(append(append(t.out, '"'), text...), '"')
		return
	}
	quoted, _ := json.Marshal(string(text)) // a string always encodes
	t.out = append(t.out, quoted...)
}

func (t *transcoder) float(x float64, bits int) {
	if math.IsNaN(x) || math.IsInf(x, 1) {
		t.out = append(t.out, notFinite...)
	} else if math.IsInf(x, -1) {
		t.out = append(t.out, "-"+notFinite...)
	} else {
		t.out = strconv.AppendFloat(t.out, x, 'g', -1, bits)
	}
}

func (t *transcoder) value(marker byte, depth int) {
	switch marker {
	case 'Z':
		t.out = append(t.out, "null"...)
	case 'T', 'F':
		t.out = strconv.AppendBool(t.out, marker == 'T')
	case 'd':
		t.float(float64(math.Float32frombits(binary.BigEndian.Uint32(t.take(4)))), 32)
	case 'D':
		t.float(math.Float64frombits(binary.BigEndian.Uint64(t.take(8))), 64)
	case 'S':
		t.text(t.take(t.length()))
	case '[', '{':
		t.container(marker, depth+1)
	default:
		t.out = strconv.AppendInt(t.out, t.integer(marker), 10)
	}
}

// container copies an array or an object, which may give its items' type and count up front.
func (t *transcoder) container(open byte, depth int) {
	closing, itemType, items, object := open+2, byte(0), -1, 0
	if t.skip('$') {
		itemType = t.take(1)[0]
	}
	if t.skip('#') {
		items = t.length()
	}
	// Items that take no bytes, as a list of nulls has, could be any number.
	t.failed = t.failed || depth > 32 || items > len(t.in) || itemType != 0 && items < 0 || itemType == 'Z' || itemType == 'T' || itemType == 'F'
	t.out = append(t.out, open)
	start := len(t.out)
	for i := 0; !t.failed && i != items && (items >= 0 || !t.skip(closing)); i++ {
		var key []byte
		if open == '{' {
			if key = t.take(t.length()); itemType == 0 && t.pack(key, &object) {
				continue
			}
		}
		if t.separate(start); open == '{' {
			t.text(key)
			t.out = append(t.out, ':')
		}
		if itemType != 0 {
			t.value(itemType, depth)
		} else {
			t.value(t.take(1)[0], depth)
		}
	}
	if object > 0 {
		t.separate(start)
		t.out = strconv.AppendInt(append(t.out, `"packed":`...), int64(object), 10)
	}
	t.out = append(t.out, closing)
}

// pack takes the next value if it is a list to pack, or an empty one that can be left out.
func (t *transcoder) pack(key []byte, object *int) bool {
	if empty := "#L\x00\x00\x00\x00\x00\x00\x00\x00"; len(t.in) >= 3+len(empty) && string(t.in[:2]) == "[$" && string(t.in[3:][:len(empty)]) == empty {
		t.take(3 + len(empty))
		return true
	}
	kind := kindOf(key)
	if kind == nil || !bytes.HasPrefix(t.in, []byte{'[', '$', kind.marker, '#'}) {
		return false
	}
	t.take(4)
	width := 4
	if kind.marker == 'U' {
		width = 1
	}
	items := t.take(width * min(max(t.length(), -1), len(t.in)+1))
	t.packed.add(object, list{listKind: kind, items: items, count: len(items) / width})
	return true
}

// separate writes a comma, unless nothing has come since the start of the container.
func (t *transcoder) separate(start int) {
	if len(t.out) > start {
		t.out = append(t.out, ',')
	}
}
