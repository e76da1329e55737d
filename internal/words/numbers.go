// Package words formats numbers, lists and suggestions for people to read.
// Exported data keeps full precision and does not come through here.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Number writes x with three significant digits, or all of its whole part.
func Number(x float64) string {
	if x == math.Trunc(x) {
		return Fixed(x, 0)
	}
	// A score just short of 1 must not look perfect.
	return Fixed(x, max(Decimals(x, 3), min(6, Decimals(max(0, 1-x), 1))))
}

// Ceiling writes a positive bound with two significant digits, rounded up so that it still holds.
func Ceiling(x float64) string {
	unit := math.Pow10(int(math.Floor(math.Log10(x))) - 1)
	return Fixed(math.Ceil(x/unit)*unit, Decimals(x, 2))
}

// Exact writes a value that somebody chose, such as a parameter, in full.
func Exact(x float64) string { return Fixed(x, -1) }

// Decimals returns the decimal places that show this many significant digits of x.
func Decimals(x float64, digits int) int {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return max(0, digits-1-int(math.Floor(math.Log10(math.Abs(x))+1e-9)))
}

// Fixed writes x with the given decimal places, a true minus sign and commas
// between thousands. NaN is "undefined".
func Fixed(x float64, decimals int) string {
	if math.IsNaN(x) {
		return "undefined"
	}
	size := math.Abs(x)
	text := strconv.FormatFloat(size, 'f', decimals, 64)
	whole, fraction, pointed := strings.Cut(text, ".")
	if size >= 1e15 || size < 1e-6 && len(fraction) > 7 {
		rounded, _ := strconv.ParseFloat(text, 64) // just written, so well formed
		return strings.ReplaceAll(strconv.FormatFloat(math.Copysign(rounded, x)+0, 'g', 7, 64), "-", "−")
	}
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	if pointed {
		whole += "." + fraction
	}
	if x < 0 && strings.Trim(text, "0.") != "" {
		return "−" + whole
	}
	return whole
}

// A Scale writes related values with the same decimal places.
type Scale struct {
	Decimals int
	// Plain leaves out the commas, as years need.
	Plain bool
	// Unit, if above 1, is the power of ten to round to.
	Unit float64
}

// ScaleOf returns the scale that shows two digits of the range from low to high.
func ScaleOf(low, high float64) Scale {
	if low == high {
		return Scale{Decimals: Decimals(low, 3)}
	}
	unit := math.Pow10(int(math.Log10(high-low)) - 2)
	return Scale{Decimals: Decimals(high-low, 2), Plain: low >= 1000 && high < 2200, Unit: unit}
}

// Format writes x on the scale.
func (s Scale) Format(x float64) string {
	if s.Unit > 1 && math.Abs(x) >= 10*s.Unit {
		x = math.Round(x/s.Unit) * s.Unit
	}
	if s.Plain {
		return strings.ReplaceAll(Fixed(x, s.Decimals), ",", "")
	}
	return Fixed(x, s.Decimals)
}

// Probability writes p on the scale, with up to four places so that it does not look certain.
func (s Scale) Probability(p float64) string {
	return Fixed(p, max(s.Decimals, min(4, Decimals(min(p, 1-p), 1))))
}

// Percent writes a share as a percentage, and never rounds it to none or all.
func Percent(share float64) string {
	decimals := 0
	if margin := 100 * min(math.Abs(share), math.Abs(1-share)); margin < 1 {
		decimals = min(4, Decimals(margin, 1))
	}
	return Fixed(100*share, decimals) + "%"
}

// Whole writes a count.
func Whole(n int) string { return Fixed(float64(n), 0) }

// Count writes "1 row" or "1,346 rows".
func Count(n int, noun string) string {
	return Whole(n) + " " + Plural(n, noun, noun+"s")
}

// Percentile writes 0.2 as "20th".
func Percentile(share float64) string {
	rank := math.Round(share*1e8) / 1e6
	suffix := "th"
	if n := int(rank); float64(n) == rank && n/10 != 1 && n%10 >= 1 && n%10 <= 3 {
		suffix = []string{"st", "nd", "rd"}[n%10-1]
	}
	return fmt.Sprint(rank, suffix)
}
