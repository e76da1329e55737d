package table

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"math"
)

// UnmarshalJSON decodes a list of row objects. An empty list has no columns.
func (t *Table) UnmarshalJSON(text []byte) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	expect := func(want jsontext.Kind) bool {
		token, err := d.ReadToken()
		return err == nil && token.Kind() == want
	}
	var columns []*decodedColumn
	ok, rows := expect('['), 0
	for ; ok && d.PeekKind() != ']'; rows++ {
		ok = expect('{')
		for j := 0; ok && (j < len(columns) || rows == 0 && d.PeekKind() != '}'); j++ {
			if rows == 0 {
				columns = append(columns, &decodedColumn{})
			}
			ok = columns[j].read(d)
		}
		ok = ok && expect('}')
	}
	if !ok {
		return errors.New("a table must be a list of rows that have the same keys, with single values")
	}
	t.Columns = nil
	for _, c := range columns {
		t.Columns = append(t.Columns, c.column())
	}
	return nil
}

// A decodedColumn has its numbers, and once for each spelling its other values.
type decodedColumn struct {
	key     string
	name    Value
	numbers []float64
	// others has each row's position in values, from 1. It ends at the last row that has one.
	others []int32
	values []Value
	known  map[string]int32
}

// read takes one key and its value.
func (c *decodedColumn) read(d *jsontext.Decoder) bool {
	key, err := d.ReadValue()
	if err != nil {
		return false
	} else if string(key) != c.key {
		var name Value
		if name.UnmarshalJSON(key) != nil || c.key != "" && name.Text != c.name.Text {
			return false
		}
		c.key, c.name = string(key), name
	}
	text, err := d.ReadValue()
	if err != nil {
		return false
	}
	var v Value
	if kind := text.Kind(); kind == '0' || kind == 'n' {
		err = v.UnmarshalJSON(text)
	} else {
		if c.known[string(text)] == 0 {
			if err = v.UnmarshalJSON(text); c.known == nil {
				c.known = map[string]int32{}
			}
			c.values = append(c.values, v)
			c.known[string(text)] = int32(len(c.values))
		}
		c.others = append(append(c.others, make([]int32, len(c.numbers)-len(c.others))...), c.known[string(text)])
		v.Number = math.NaN()
	}
	c.numbers = append(c.numbers, v.Number)
	return err == nil
}

func (c *decodedColumn) column() *Column {
	if c.others == nil {
		return Numbers(c.name.Text, c.numbers)
	}
	values := make([]Value, len(c.numbers))
	for row, x := range c.numbers {
		if values[row] = NumberValue(x); row < len(c.others) && c.others[row] > 0 {
			values[row] = c.values[c.others[row]-1]
		}
	}
	return Values(c.name.Text, values)
}
