package spec

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"dossier/internal/words"
)

func (n *Node) number() (float64, bool) {
	x, err := strconv.ParseFloat(strings.ReplaceAll(n.text, "_", ""), 64)
	return x, n.kind == scalar && err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

func (n *Node) isNumber() bool {
	_, ok := n.number()
	return ok
}

// decodeScalar works from the text as written, so that 2.7 is no whole number,
// 010 is ten, and a column may be called no.
func (n *Node) decodeScalar(v reflect.Value, key Key) bool {
	switch v.Kind() {
	case reflect.String:
		if enum := key.enum(); len(enum) > 0 && !slices.Contains(enum, n.text) {
			n.Errorf("%s", words.Unknown(key.Name, n.text, enum))
		} else {
			v.SetString(n.text)
		}
		return true
	case reflect.Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(n.text))
		v.SetBool(i%2 == 1)
		return i >= 0
	case reflect.Float64:
		x, ok := n.number()
		if ok = ok && key.interval().holds(x); ok {
			v.SetFloat(x)
		}
		return ok
	case reflect.Int:
		x, ok := n.number()
		if ok = ok && key.interval().holds(x) && x == math.Trunc(x) && math.Abs(x) < 1<<53; ok {
			v.SetInt(int64(x))
		}
		return ok
	}
	return false
}

func (k Key) enum() []string { return strings.Fields(k.field.Tag.Get("enum")) }

type interval struct {
	low, high         float64
	openLow, openHigh bool
}

func (k Key) interval() interval {
	in := interval{low: math.Inf(-1), high: math.Inf(1)}
	if tag := k.field.Tag.Get("range"); tag != "" {
		if _, err := fmt.Sscanf(tag[1:len(tag)-1], "%g, %g", &in.low, &in.high); err != nil {
			panic("spec: bad range " + tag)
		}
		in.openLow, in.openHigh = tag[0] == '(', tag[len(tag)-1] == ')'
	}
	return in
}

func (in interval) holds(x float64) bool {
	return (x > in.low || x == in.low && !in.openLow) && (x < in.high || x == in.high && !in.openHigh)
}

func (in interval) String() string {
	low, high := words.Exact(in.low), words.Exact(in.high)
	switch {
	case math.IsInf(in.low, 0):
		return ""
	case math.IsInf(in.high, 0):
		return " of at least " + low
	case in.openLow && in.openHigh:
		return " above " + low + " and below " + high
	case in.openLow:
		return " above " + low + " and at most " + high
	}
	return " from " + low + " to " + high
}

// expected names what a field takes, for a message.
func expected(t reflect.Type, key Key) string {
	switch t.Kind() {
	case reflect.Int:
		return "a whole number" + key.interval().String()
	case reflect.Float64:
		return "a number" + key.interval().String()
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map:
		return "a map"
	}
	if enum := key.enum(); len(enum) > 0 {
		return words.Or(enum)
	}
	return "text"
}
