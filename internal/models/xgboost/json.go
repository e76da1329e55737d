package xgboost

import (
	"bytes"
	"strconv"
)

// fromJSON returns JSON with its lists lifted out. Whatever else is amiss is left for the decoder to find.
func fromJSON(in []byte) (out []byte, lists packed) {
	var objects []int
	for {
		at := bytes.IndexAny(in, `"{}`)
		if at < 0 {
			return append(out, in...), lists
		}
		out, in = append(out, in[:at]...), in[at:]
		length, last := 1, len(objects)-1
		switch {
		case in[0] == '{':
			objects = append(objects, 0)
		case in[0] == '}' && last >= 0:
			if objects[last] > 0 {
				out = strconv.AppendInt(append(out, `,"packed":`...), int64(objects[last]), 10)
			}
			objects = objects[:last]
		case in[0] == '"':
			length = stringLength(in)
			if l, rest, ok := listAfter(in[:length], in[length:]); ok && last >= 0 {
				lists.add(&objects[last], l)
				out, in = append(out, `"":0`...), rest
				continue
			}
		}
		out, in = append(out, in[:length]...), in[length:]
	}
}

// stringLength takes text that starts with a quote.
func stringLength(text []byte) int {
	for at := 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(text)
}

const blanks = " \t\r\n"

// listAfter cuts off the list that follows a quoted key, if that is one to pack.
func listAfter(quoted, text []byte) (l list, rest []byte, ok bool) {
	kind := kindOf(bytes.Trim(quoted, `"`))
	text, isKey := bytes.CutPrefix(bytes.TrimLeft(text, blanks), []byte(":"))
	text, isList := bytes.CutPrefix(bytes.TrimLeft(text, blanks), []byte("["))
	if kind == nil || !isKey || !isList {
		return l, nil, false
	}
	items, rest, ok := bytes.Cut(text, []byte("]"))
	if !ok || bytes.IndexByte(items, '"') >= 0 { // it has lost its end, and would take the next key with it
		return l, nil, false
	}
	items = bytes.TrimSpace(items)
	return list{listKind: kind, items: items, count: bytes.Count(items, []byte(",")) + min(1, len(items)), isText: true}, rest, true
}
