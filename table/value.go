package table

import (
	"math"
	"strconv"
)

// A Value is one entry of a table: a number, a text or a flag.
type Value struct {
	Kind   Kind
	Number float64 // NaN if the value is missing; 0 or 1 for a flag
	Text   string
}

// NumberValue returns a number. NaN is missing.
func NumberValue(number float64) Value { return Value{Number: number} }

// TextValue returns a text. The empty string is missing.
func TextValue(text string) Value {
	if text == "" {
		return NumberValue(math.NaN())
	}
	return Value{Kind: Text, Text: text}
}

// FlagValue returns true or false.
func FlagValue(flag bool) Value {
	if flag {
		return Value{Kind: Flag, Number: 1}
	}
	return Value{Kind: Flag}
}

// Missing reports whether there is no value.
func (v Value) Missing() bool { return math.IsNaN(v.Number) }

// String returns the value at full precision, or "" if it is missing.
func (v Value) String() string {
	switch {
	case v.Missing():
		return ""
	case v.Kind == Text:
		return v.Text
	case v.Kind == Flag:
		return strconv.FormatBool(v.Number != 0)
	}
	return string(appendNumber(nil, v.Number))
}

// appendNumber writes the shortest form that reads back as x, with an
// exponent only at the extremes.
func appendNumber(out []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size < 1<<53 && x == math.Trunc(x):
		return strconv.AppendInt(out, int64(x), 10)
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(out, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(out, x, 'f', -1, 64)
}
