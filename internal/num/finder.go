package num

import "slices"

// Finder returns [slices.Index] over a list, for a caller that seeks many values in it.
func Finder[T comparable](list []T) func(T) int {
	places := make(map[T]int, len(list))
	for i, value := range slices.Backward(list) {
		places[value] = i + 1
	}
	return func(value T) int { return places[value] - 1 }
}

// Set returns a list's values as a set.
func Set[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, value := range list {
		set[value] = true
	}
	return set
}

// Firsts deletes each value that repeats an earlier one, in place.
func Firsts[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(list, func(value T) (repeated bool) {
		repeated, seen[value] = seen[value], true
		return repeated
	})
}
