package table

import (
	"encoding/json"
	"encoding/json/jsontext"
	"math"
	"strconv"
)

// MarshalJSON encodes the table as a list of row objects. Gaps and infinities are null.
func (t *Table) MarshalJSON() ([]byte, error) {
	keys := make([][]byte, len(t.Columns))
	for j, c := range t.Columns {
		keys[j] = append(TextValue(c.Name).AppendJSON(nil), ':')
	}
	levels := make([][][]byte, len(t.Columns))
	for j, c := range t.Columns {
		levels[j] = make([][]byte, len(c.Levels))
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
			if out = append(out, keys[j]...); c.Kind != Text || math.IsNaN(c.Numbers[row]) {
				out = c.At(row).AppendJSON(out)
				continue
			}
			level := &levels[j][int(c.Numbers[row])]
			if *level == nil {
				*level = c.At(row).AppendJSON(nil)
			}
			out = append(out, *level...)
		}
		out = append(out, '}')
	}
	return append(out, ']'), nil
}

// MarshalJSON encodes the value as [Value.AppendJSON] does.
func (v Value) MarshalJSON() ([]byte, error) { return v.AppendJSON(nil), nil }

// UnmarshalJSON decodes a number, a text, true, false or null.
func (v *Value) UnmarshalJSON(text []byte) (err error) {
	switch *v = NumberValue(math.NaN()); text[0] {
	case 'n':
	case 't', 'f':
		*v = FlagValue(text[0] == 't')
	case '"':
		plain, _ := jsontext.AppendUnquote(nil, text) // as in encoding/json, what is not Unicode is replaced
		*v = TextValue(string(plain))
	default:
		v.Number, err = strconv.ParseFloat(string(text), 64)
	}
	return err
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
