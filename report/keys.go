package report

import (
	"reflect"

	"dossier/analyses"
	"dossier/internal/spec"
)

// A Key is something that a spec can set.
type Key struct {
	// Name has dots between nested keys. Default is YAML, or empty.
	Name, Default, Help string
}

// SpecKeys lists the keys of a spec, outside its cells.
func SpecKeys() []Key { return keysOf(reflect.TypeFor[rootSpec]()) }

// CommonKeys lists the keys that every cell takes.
func CommonKeys() []Key { return keysOf(reflect.TypeFor[cellSpec]()) }

// CellKeys lists an analysis' own keys.
func CellKeys(a analyses.Analysis) (keys []Key) {
	for _, target := range append(new(extras).targets(a), a.New()) {
		keys = append(keys, keysOf(reflect.TypeOf(target))...)
	}
	return keys
}

func keysOf(t reflect.Type) []Key {
	var keys []Key
	for _, key := range spec.Describe(t) {
		keys = append(keys, Key{key.Name, key.Default, key.Help})
	}
	return keys
}
