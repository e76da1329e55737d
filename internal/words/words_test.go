package words

import (
	"math"
	"testing"

	"dossier/internal/check"
)

func TestWording(t *testing.T) {
	columns := []string{"age", "bmi", "time_outcome", "BPVar"}
	for _, c := range [][2]string{
		{Number(-1234567.8), "−1,234,568"},
		{Number(0.012345), "0.0123"},
		{Number(0.99996), "0.99996"},
		{Number(math.NaN()), "undefined"},
		{Number(2.5e-9), "2.5e−09"},
		{Fixed(-0.004, 2), "0.00"},
		{Ceiling(1.71), "1.8"},
		{Ceiling(68174), "69,000"},
		{Percent(0.9996), "99.96%"},
		{Percent(0.004), "0.4%"},
		{ScaleOf(1950, 2020).Format(1987), "1987"},
		{ScaleOf(204162, 374131).Format(204162), "204,000"},
		{ScaleOf(0, 1).Probability(0.9962), "0.996"},
		{Percentile(0.01) + Percentile(0.12) + Percentile(0.23) + Percentile(0.025), "1st12th23rd2.5th"},
		{Some(columns, 2), "age, bmi and 2 others"},
		{Some(columns, 3), "age, bmi, time_outcome and BPVar"},
		{Unknown("column", "aeg", columns), `unknown column "aeg"; did you mean "age"?`},
		{Unknown("column", "bpvar", columns), `unknown column "bpvar"; did you mean "BPVar"?`},
		{Unknown("column", "sex", columns), `unknown column "sex"; the choices are age, bmi, time_outcome and BPVar`},
	} {
		check.Equal(t, "text", c[0], c[1])
	}
}
