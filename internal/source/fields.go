package source

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dossier/table"
)

// A notation is how a file writes its numbers.
type notation struct {
	decimal, thousands string
	grouped            *regexp.Regexp
}

func newNotation(options CSV) (notation, error) {
	n := notation{decimal: cmp.Or(options.Decimal, "."), thousands: options.Thousands}
	if n.thousands == "." && options.Decimal == "" {
		n.decimal = ","
	}
	if n.thousands == n.decimal {
		return n, errors.New("data.csv.thousands and data.csv.decimal must differ")
	}
	if n.thousands != "" {
		mark := regexp.QuoteMeta(n.thousands)
		if n.thousands == " " {
			mark = `\p{Zs}`
		}
		n.grouped = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}(` + mark + `\d{2,3})*(` + mark + `\d{3})(` + regexp.QuoteMeta(n.decimal) + `\d*)?$`)
	}
	return n, nil
}

// number reads a field. Codes are no numbers: those with a leading zero, and
// whole ones too long for a float64 to tell apart.
func (n notation) number(field string) (float64, bool) {
	if n.grouped != nil && n.grouped.MatchString(field) {
		field = strings.Map(func(r rune) rune {
			if strings.ContainsRune("-−0123456789"+n.decimal, r) {
				return r
			}
			return -1
		}, field)
	}
	if n.decimal == "," {
		if strings.Contains(field, ".") {
			return 0, false
		}
		field = strings.Replace(field, ",", ".", 1)
	}
	if len(field) > 1 && field[0] == '0' && field[1] != '.' && field[1]|0x20 != 'e' {
		return 0, false
	}
	if rest, found := strings.CutPrefix(field, "−"); found {
		field = "-" + rest
	}
	x, err := strconv.ParseFloat(field, 64)
	isCode := math.Abs(x) >= 1<<53 && !strings.ContainsAny(field, ".eEiI")
	return x, err == nil && !isCode && !math.IsNaN(x)
}

var (
	digitsOnly = regexp.MustCompile(`^-?\d+$`)
	// dressed matches numbers with separators, a currency, a percent sign or accounting brackets.
	dressed       = regexp.MustCompile(`^[-+−(]?\s*\p{Sc}?\s*[-+−]?(\d+|\d{1,3}([,.'’\p{Zs}]\d{2,3})*[,.'’\p{Zs}]\d{3}|)([.,]\d+)?([eE][-+]?\d+)?\p{Zs}*[\p{Sc}%]?[-)]?$`)
	decimalComma  = regexp.MustCompile(`^[-+−]?\d*,\d+([eE][-+]?\d+)?$`)
	thousandsLike = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2},\d{3}$`)
)

func looksNumeric(field string) bool {
	return strings.ContainsAny(field, "0123456789") && dressed.MatchString(field)
}

// showsDecimalComma reports whether a column is numbers with a comma that can only be a decimal mark.
func showsDecimalComma(c *table.Column) bool {
	numbers, proof := 0, false
	for _, level := range c.Levels[:min(len(c.Levels), 1000)] {
		if decimalComma.MatchString(level) {
			numbers++
			proof = proof || !thousandsLike.MatchString(level)
		} else if digitsOnly.MatchString(level) {
			numbers++
		}
	}
	return proof && 2*numbers > min(len(c.Levels), 1000)
}

// showsDecimalPoint reports whether a column has a number whose point cannot be a mark between thousands.
func showsDecimalPoint(c *table.Column) bool {
	return c.Kind == table.Number && slices.ContainsFunc(c.Numbers, func(x float64) bool {
		return x-math.Floor(x) > 0 && (math.Abs(x) < 1 || math.Abs(x) > 1000 || math.Abs(math.Remainder(x, 0.001)) > 1e-9)
	})
}

// asFlags turns a column of true and false, in any case, into flags.
func asFlags(c *table.Column) *table.Column {
	isOther := func(level string) bool {
		return !strings.EqualFold(level, "true") && !strings.EqualFold(level, "false")
	}
	if slices.ContainsFunc(c.Levels, isOther) {
		return c
	}
	numbers := c.Map(func(level string) float64 { return table.FlagValue(strings.EqualFold(level, "true")).Number })
	return &table.Column{Name: c.Name, Kind: table.Flag, Numbers: numbers}
}

var totalLabel = regexp.MustCompile(`(?i)^(grand )?(totals?|sum):?$`)

// endsInTotals recognises a spreadsheet's last row: two signs that it adds up the others.
func endsInTotals(columns []*table.Column) bool {
	signs := 0
	for _, c := range columns {
		last := c.Len() - 1
		if last < 5 {
			return false
		}
		above, value := c.Numbers[:last], c.At(last)
		sum, positive := 0.0, 0
		for _, x := range above {
			if c.Kind != table.Number || x < 0 {
				positive = 0
				break
			} else if x > 0 {
				sum, positive = sum+x, positive+1
			}
		}
		if positive >= 5 && math.Abs(sum-value.Number) <= 1e-4*sum || totalLabel.MatchString(value.Text) && !slices.Contains(above, c.Numbers[last]) {
			signs++
		}
	}
	return signs >= 2
}

// doubt says why a text column seems meant to be numbers, and gives the row that shows it.
func (n notation) doubt(c *table.Column) (row int, message string) {
	var numericRows, wordRows, numericLevels, wordLevels int
	isWord, isDressed := make([]bool, len(c.Levels)), make([]bool, len(c.Levels))
	for code, count := range c.Counts() {
		level := c.Levels[code]
		_, plain := n.number(level)
		if plain || looksNumeric(level) {
			isDressed[code] = !plain && !digitsOnly.MatchString(level)
			numericRows, numericLevels = numericRows+count, numericLevels+1
		} else {
			isWord[code] = true
			wordRows, wordLevels = wordRows+count, wordLevels+1
		}
	}
	if numericRows < wordRows && (wordLevels > 2 || numericLevels < 10) {
		return 0, ""
	}
	first := func(marked []bool) int {
		return slices.IndexFunc(c.Numbers, func(code float64) bool { return !math.IsNaN(code) && marked[int(code)] })
	}
	if row = first(isWord); row >= 0 {
		return row, fmt.Sprintf("column %q has %q among numbers; correct it, list it in data.csv.missing if it means a gap, or list the column in data.categorical",
			c.Name, c.At(row).Text)
	}
	if row = first(isDressed); row < 0 {
		return 0, ""
	}
	remedy := "say how it is written with data.csv.decimal and data.csv.thousands"
	if strings.ContainsFunc(c.At(row).Text, func(r rune) bool { return !strings.ContainsRune("-+−0123456789,.'’ \u00a0\u202f", r) }) {
		remedy = "save it without currency signs, percent signs or brackets"
	}
	return row, fmt.Sprintf("column %q has %q, which is not a plain number; %s, or list the column in data.categorical", c.Name, c.At(row).Text, remedy)
}
