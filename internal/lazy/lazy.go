// Package lazy keeps work that few runs need out of the start of every run.
package lazy

import (
	"regexp"
	"sync"
	"testing"
)

// Regexp returns a function that compiles a pattern once. Tests compile every pattern at the start, and so find a faulty one.
func Regexp(pattern string) func() *regexp.Regexp {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	if testing.Testing() {
		compile()
	}
	return compile
}
