package spec

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"

	"go.yaml.in/yaml/v4"
)

// A Schema is the part of JSON Schema, draft 7, that a spec needs.
type Schema struct {
	Dialect     string          `json:"$schema,omitempty"`
	Ref         string          `json:"$ref,omitempty"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Type        []string        `json:"type,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Pattern     string          `json:"pattern,omitempty"`

	Minimum *float64 `json:"minimum,omitempty"`
	Above   *float64 `json:"exclusiveMinimum,omitempty"`
	Maximum *float64 `json:"maximum,omitempty"`
	Below   *float64 `json:"exclusiveMaximum,omitempty"`

	Items       *Schema `json:"items,omitempty"`
	MinItems    int     `json:"minItems,omitempty"`
	UniqueItems bool    `json:"uniqueItems,omitempty"`

	Properties map[string]*Schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
	// Others is false, or the schema of the values whose keys Properties lacks.
	Others        json.RawMessage `json:"additionalProperties,omitempty"`
	PropertyNames *Schema         `json:"propertyNames,omitempty"`
	MinProperties int             `json:"minProperties,omitempty"`
	MaxProperties int             `json:"maxProperties,omitempty"`

	AnyOf       []*Schema          `json:"anyOf,omitempty"`
	Definitions map[string]*Schema `json:"definitions,omitempty"`
}

var (
	closed   = json.RawMessage("false")
	anyParam = &Schema{Ref: "#/definitions/param"}
)

// FileSchema describes a whole spec. Its fields of type [*Node] take anything, until the caller says more.
func FileSchema(root reflect.Type) *Schema {
	s := SchemaOf(root)
	s.Dialect, s.Type = "http://json-schema.org/draft-07/schema#", []string{"object"}
	s.Definitions = map[string]*Schema{"param": {Type: []string{"string"}, Pattern: paramReference().String()}}
	params := s.Properties["params"]
	params.Type, params.PropertyNames = []string{"object", "null"}, &Schema{Pattern: paramName().String()}
	return s
}

// SchemaOf describes what [Node.Decode] takes for structs of these types.
func SchemaOf(structs ...reflect.Type) *Schema {
	object := &Schema{Type: []string{"object"}, Properties: map[string]*Schema{}, Others: closed}
	var bare []*Schema
	for _, t := range structs {
		for _, key := range keysOf(pointee(t)) {
			if key.Name != "" {
				object.Properties[key.Name] = key.schema()
			}
			if other := key.field.Tag.Get("or"); other != "" {
				object.AnyOf = []*Schema{{Required: []string{key.Name}}, {Required: []string{other}}}
			} else if key.required {
				object.Required = append(object.Required, key.Name)
			}
			if key.bare {
				bare = key.addBare(bare)
			}
		}
	}
	if object.Required == nil && object.AnyOf == nil {
		object.Type = append(object.Type, "null")
	}
	switch {
	case bare == nil:
		return object
	case len(object.Properties) > 0:
		bare = append(bare, object)
	}
	return either(append(bare, anyParam)...)
}

// SetEntries makes a key of a file's schema a list of what [Node.Entry] splits, given each name's value.
func (s *Schema) SetEntries(key string, names []string, values map[string]*Schema) {
	var forms []*Schema
	for _, name := range names {
		if value := values[name]; value.takes("null") {
			forms = append(forms, &Schema{Description: value.Description, Type: []string{"string"}, Enum: []string{name}})
		}
	}
	s.Definitions[key] = either(append(forms, &Schema{Type: []string{"object"}, Properties: values, Others: closed, MinProperties: 1, MaxProperties: 1})...)
	entry := &Schema{Ref: "#/definitions/" + key}
	s.Properties[key].AnyOf = []*Schema{{Type: []string{"array"}, Items: entry}, entry, anyParam}
}

func (k Key) schema() *Schema {
	s := k.valueSchema(k.field.Type)
	if s.Description = k.Help; k.Default != "" {
		var value any
		if err := yaml.Unmarshal([]byte(k.Default), &value); err != nil {
			panic(fmt.Sprintf("spec: bad default for %s", k.field.Name))
		}
		s.Default = encoded(value)
	}
	return s
}

func (k Key) valueSchema(t reflect.Type) *Schema {
	if t == reflect.TypeFor[*Node]() {
		return &Schema{}
	}
	switch t = pointee(t); t.Kind() {
	case reflect.Struct:
		return SchemaOf(t)
	case reflect.Slice:
		return either(k.valueSchema(t.Elem()), k.form(t), anyParam)
	case reflect.Bool:
		return either(k.form(t), &Schema{Type: []string{"string"}, Pattern: otherBooleans}, anyParam)
	case reflect.Int, reflect.Float64:
		return either(k.form(t), &Schema{Type: []string{"string"}, Pattern: groupedDigits}, anyParam)
	}
	if t.Kind() == reflect.String && len(k.enum()) == 0 {
		return k.form(t)
	}
	return either(k.form(t), anyParam)
}

// An editor reads YAML 1.2, in which no and 10_000 are text.
const (
	otherBooleans = `^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$`
	groupedDigits = `^\d+(_\d+)+$`
)

// form describes the plain way to write a value.
func (k Key) form(t reflect.Type) *Schema {
	switch t = pointee(t); t.Kind() {
	case reflect.Slice:
		s, item := &Schema{Type: []string{"array"}, Items: k.valueSchema(t.Elem())}, t.Elem().Kind()
		s.UniqueItems = item != reflect.Pointer && item != reflect.Struct && !k.repeats
		if item != reflect.Pointer && item != reflect.String {
			s.MinItems = 1
		}
		return s
	case reflect.Map:
		return &Schema{Type: []string{"object"}, Others: encoded(k.valueSchema(t.Elem()))}
	case reflect.Bool:
		return &Schema{Type: []string{"boolean"}}
	case reflect.Int:
		return k.interval().schema("integer")
	case reflect.Float64:
		return k.interval().schema("number")
	}
	if len(k.enum()) > 0 {
		return &Schema{Type: []string{"string"}, Enum: k.enum()}
	}
	return &Schema{Type: []string{"string", "number", "boolean"}} // a column may be called 2024
}

// addBare adds the key's form to a struct's alternatives, of which the first that suits a value takes it.
func (k Key) addBare(forms []*Schema) []*Schema {
	form := k.form(k.field.Type)
	if earlier := either(forms...); form.takes("string") && (earlier.takes("number") || earlier.takes("integer")) {
		form.Type = []string{"string"}
	}
	if slices.Equal(form.Type, []string{"boolean"}) {
		form = k.valueSchema(k.field.Type)
	}
	return append(forms, form)
}

func (in interval) schema(kind string) *Schema {
	s := &Schema{Type: []string{kind}}
	switch {
	case math.IsInf(in.low, 0):
	case in.openLow:
		s.Above = &in.low
	default:
		s.Minimum = &in.low
	}
	switch {
	case math.IsInf(in.high, 0):
	case in.openHigh:
		s.Below = &in.high
	default:
		s.Maximum = &in.high
	}
	return s
}

// either joins alternatives into one flat list without repeats. An editor words its complaint by the first.
func either(forms ...*Schema) *Schema {
	s := &Schema{}
	for _, form := range forms {
		flat := form.AnyOf
		if flat == nil || form.Type != nil {
			flat = []*Schema{form}
		}
		for _, one := range flat {
			if !slices.ContainsFunc(s.AnyOf, func(other *Schema) bool { return reflect.DeepEqual(one, other) }) {
				s.AnyOf = append(s.AnyOf, one)
			}
		}
	}
	return s
}

func (s *Schema) takes(kind string) bool {
	return slices.Contains(s.Type, kind) || slices.ContainsFunc(s.AnyOf, func(form *Schema) bool { return form.takes(kind) })
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

func encoded[V any](value V) json.RawMessage {
	text, _ := json.Marshal(value) // schemas and defaults hold only what JSON can
	return text
}
