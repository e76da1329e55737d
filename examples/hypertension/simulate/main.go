// Simulate writes a made-up cohort as CSV:
//
//	go run ./examples/hypertension/simulate > examples/hypertension/simulated.csv
//
// Hypertension comes sooner with higher blood pressure, with age and with a
// body mass index over 25. No other column has an effect of its own.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

const (
	people        = 2300
	followUpYears = 24
)

func main() {
	random := rand.New(rand.NewPCG(1948, 1))
	normal := func(mean, sd float64) float64 { return mean + sd*random.NormFloat64() }
	fmt.Println("female,totchol,age,bmi,BPVar,heartrte,glucose,cursmoke,outcome,time_outcome,cigpday")
	for range people {
		age := 33 + math.Floor(36*math.Pow(random.Float64(), 1.4))
		bmi := math.Exp(normal(3.2, 0.13))
		pressure := math.Round(2*normal(-4+0.15*(age-47)+0.5*(bmi-25), 10)) / 2
		smoker, cigarettes := random.IntN(2), 5*(1+random.IntN(4)+random.IntN(4))

		years := 21 - 7.5*math.Tanh((pressure+2)/10) - 0.2*(age-47) - 0.5*max(bmi-25, 0) + normal(0, 8)
		outcome := 1
		if years = math.Abs(years); years >= followUpYears {
			outcome, years = 0, followUpYears
		}
		fmt.Printf("%d,%.0f,%.0f,%.2f,%g,%.0f,%.0f,%d,%d,%.2f,%d\n", random.IntN(2), normal(230+age-47, 40), age, bmi, pressure+0,
			normal(74, 11), math.Exp(normal(4.37, 0.15)), smoker, outcome, years, smoker*cigarettes)
	}
}
