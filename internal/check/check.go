// Package check has the few assertions and fixtures that the tests share.
package check

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// T is what the assertions need of a test, so that property tests can use them too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// OK stops the test on an error.
func OK(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Fails stops the test unless there is an error that says each of the parts.
func Fails(t T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
		return
	}
	Says(t, err.Error(), parts...)
}

// Says stops the test unless the text has each of the parts.
func Says(t T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

// Equal stops the test unless the two are equal.
func Equal[V comparable](t T, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// Near stops the test unless the numbers agree to an absolute tolerance. NaN agrees with NaN.
func Near(t T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] && !(math.Abs(got[i]-want[i]) <= tolerance) && (!math.IsNaN(got[i]) || !math.IsNaN(want[i])) {
			t.Fatalf("%s[%d]: got %v, want %v", what, i, got[i], want[i])
		}
	}
}

// Within stops the test unless low ≤ got ≤ high.
func Within(t T, what string, got, low, high float64) {
	t.Helper()
	if !(low <= got && got <= high) {
		t.Fatalf("%s: got %v, want %v to %v", what, got, low, high)
	}
}

// Path returns the full path of a file in the repository.
func Path(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", name)
}

// Read returns a file of the repository.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(Path(name))
	OK(t, err)
	return content
}

// Reference decodes a file of another library's answers.
func Reference[V any](t testing.TB, name string) (value V) {
	t.Helper()
	OK(t, json.Unmarshal(Read(t, "testdata/reference/"+name), &value))
	return value
}

// Numbers is a JSON list in which null is NaN.
type Numbers []float64

// UnmarshalJSON decodes the list.
func (n *Numbers) UnmarshalJSON(text []byte) error {
	var values []*float64
	err := json.Unmarshal(text, &values)
	for _, v := range values {
		if v == nil {
			v = new(math.NaN())
		}
		*n = append(*n, *v)
	}
	return err
}
