package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"dossier/internal/lazy"
)

var formatSpec = lazy.Regexp(`^(\+?)(,?)(?:\.(\d\d?)([f%eg])|([d%]?))$`)

// ParseFormat reads a number's format as Python writes it, such as .1%, ,.0f, +.2f, .3g, .1e or d. It returns nil for an empty one.
func ParseFormat(text string) (func(float64) string, error) {
	match := formatSpec().FindStringSubmatch(text)
	if text == "" {
		return nil, nil
	} else if match == nil {
		return nil, fmt.Errorf("unknown format %q; use one such as .2f, .1%%, ,.0f, +.2f, .3g, .1e or d", text)
	}
	signed, grouped, kind := match[1] != "", match[2] != "", match[4]+match[5]
	digits, _ := strconv.Atoi(match[3]) // digits, or nothing
	return func(x float64) string {
		var out string
		switch kind {
		case "%":
			out = Fixed(100*x, digits) + "%"
		case "e":
			out = strings.ReplaceAll(strconv.FormatFloat(x, 'e', digits, 64), "-", "−")
		case "g":
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', max(1, digits), 64), 64) // just written, so well formed
			out = Fixed(rounded, Decimals(rounded, digits))
		case "":
			out = Number(x)
		default:
			out = Fixed(x, digits)
		}
		if !grouped {
			out = strings.ReplaceAll(out, ",", "")
		}
		if signed && !strings.HasPrefix(out, "−") && !math.IsNaN(x) {
			out = "+" + out
		}
		return out
	}, nil
}
