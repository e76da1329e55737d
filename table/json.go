package table

import (
	"encoding/json"
	"math"
	"strconv"
)

// MarshalJSON encodes the table as a list of row objects. Gaps and infinities are null.
func (t *Table) MarshalJSON() ([]byte, error) {
	keys := make([][]byte, len(t.Columns))
	for j, c := range t.Columns {
		keys[j] = append(TextValue(c.Name).AppendJSON(nil), ':')
	}
	out := []byte{'['}
	for row := range t.Len() {
		if row > 0 {
			out = append(out, ',')
		}
		out = append(out, '{')
		for j, c := range t.Columns {
			if j > 0 {
				out = append(out, ',')
			}
			out = c.At(row).AppendJSON(append(out, keys[j]...))
		}
		out = append(out, '}')
	}
	return append(out, ']'), nil
}

// AppendJSON appends the value as JSON. A gap or an infinity is null.
func (v Value) AppendJSON(out []byte) []byte {
	switch {
	case v.Missing() || math.IsInf(v.Number, 0):
		return append(out, "null"...)
	case v.Kind == Text:
		quoted, _ := json.Marshal(v.Text) // a string always encodes
		return append(out, quoted...)
	case v.Kind == Flag:
		return strconv.AppendBool(out, v.Number != 0)
	}
	return appendNumber(out, v.Number)
}
