package table

import (
	"reflect"
	"strings"
)

// Of returns a table with one column for each field of Row that has a tag
// like `table:"name"`. A field is a float64, int, string, bool or Value. With
// `table:"name,optional"`, a column with no values is left out.
func Of[Row any](rows []Row) *Table {
	t := New()
	list := reflect.ValueOf(rows)
	for field := range reflect.TypeFor[Row]().Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("table"), ",")
		if name == "" {
			continue
		}
		values := make([]Value, len(rows))
		for i := range rows {
			values[i] = valueOf(list.Index(i).FieldByIndex(field.Index))
		}
		if c := Values(name, values); option != "optional" || c.Gaps() < c.Len() {
			t.Columns = append(t.Columns, c)
		}
	}
	return t
}

// NamesOf returns the names of the columns that [Of] can give for Row.
func NamesOf[Row any]() []string {
	var names []string
	for field := range reflect.TypeFor[Row]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("table"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func valueOf(field reflect.Value) Value {
	switch field.Kind() {
	case reflect.Float64:
		return NumberValue(field.Float())
	case reflect.Int:
		return NumberValue(float64(field.Int()))
	case reflect.String:
		return TextValue(field.String())
	case reflect.Bool:
		return FlagValue(field.Bool())
	}
	value, ok := reflect.TypeAssert[Value](field)
	if !ok {
		panic("table: no column can hold a " + field.Type().String())
	}
	return value
}
