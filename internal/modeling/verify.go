package modeling

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"dossier/document"
	"dossier/internal/metric"
	"dossier/internal/models/external"
	"dossier/internal/models/link"
	"dossier/internal/num"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/model"
	"dossier/table"
)

// guarded refuses predictions that cannot be right, from a model whose insides are unknown.
type guarded struct {
	inner  model.Model
	target model.Target
}

func (g guarded) Predict(ctx context.Context, features *table.Table) (model.Predictions, error) {
	p, err := g.inner.Predict(ctx, features)
	if err != nil {
		return nil, err
	}
	switch want := g.target.Outputs(); {
	case len(p) == want || len(p) == 2 && g.target.Task == model.Binary:
	case g.target.Task == model.Regression:
		return nil, fmt.Errorf("the model gave %d numbers for each row, but the task is regression; if they are probabilities, list their labels in model.classes", len(p))
	default:
		return nil, fmt.Errorf("the model gave %s for each row, but there are %d classes; list all of the model's in model.classes, and note that %s", words.Count(len(p), "number"), len(g.target.Classes), external.LabelsHint)
	}
	own := make(model.Predictions, len(p)) // what follows may change them
	for output, values := range p {
		if len(values) != features.Len() {
			return nil, fmt.Errorf("the model gave %s for %s", words.Count(len(values), "prediction"), words.Count(features.Len(), "row"))
		}
		if slices.ContainsFunc(values, func(x float64) bool { return !(math.Abs(x) < 1e100) }) {
			return nil, fmt.Errorf("the model gave NaN or infinity for a row")
		}
		own[output] = slices.Clone(values)
	}
	return own, checkShares(own, g.target)
}

// checkShares refuses a classifier's predictions that are no probabilities.
func checkShares(p model.Predictions, target model.Target) error {
	for row := 0; len(p) > 0 && target.Task != model.Regression && !target.Raw && row < len(p[0]); row++ {
		sum := 0.0
		for _, class := range p {
			if sum += class[row]; class[row] < -1e-6 || class[row] > 1+1e-6 {
				return fmt.Errorf("the model gave %s, which is no probability", words.Number(class[row]))
			}
		}
		if len(p) > 1 && math.Abs(sum-1) > 0.006*float64(len(p)) { // two decimal places are enough
			return fmt.Errorf("a row's probabilities add up to %s, not to 1", words.Number(sum))
		}
	}
	return nil
}

// checkScale stops a regression whose predictions are not in the target's
// units: their range misses the target's, or they fit far better as logarithms.
func (s *Setup) checkScale(t model.Trial) bool {
	if t.Target.Task != model.Regression || t.Target.Raw || len(t.Target.Values) < 5 {
		return true
	}
	low, high := num.Range(t.Predictions[0])
	least, most := num.Range(t.Target.Values)
	suggestion, forth, back := "log", math.Log, link.Exp
	if least <= 0 {
		suggestion, forth, back = "log1p", math.Log1p, link.Expm1
	}
	logarithms := s.Transform == "" && seemLogarithms(t, forth, back)
	if !logarithms && (low <= most && least <= high || least == most) {
		return true
	}
	remedy := "if the model works on logarithms, add under model: transform: " + suggestion
	if s.Transform != "" {
		remedy = "if the model works in the target's own units, remove transform"
	}
	s.node.At("transform").Errorf("the predictions run from %s to %s, but the target from %s to %s; %s", words.Number(low), words.Number(high), words.Number(least), words.Number(most), remedy)
	return false
}

// seemLogarithms reports whether predictions are far too low, and fit better once turned back.
func seemLogarithms(t model.Trial, forth func(float64) float64, back link.Link) bool {
	undone := sync.OnceValue(func() model.Predictions {
		values, blocks := slices.Clone(t.Predictions[0]), work.Blocks{Rows: len(t.Target.Values), Size: 1 << 13}
		work.Share(blocks.Len(), work.Workers(blocks.Len()), func(_, i int) {
			start, end := blocks.Bounds(i)
			back.Apply([][]float64{values[start:end]})
		})
		return model.Predictions{values}
	})
	errorRatio := func(name string) float64 {
		m, _ := metric.Objective(name, t.Target) // both suit every regression
		var before, after float64
		work.All(func() { after = m.Score(t.Target, undone()) }, func() { before = m.Score(t.Target, t.Predictions) })
		return after / before
	}
	mean, wanted := num.Mean(t.Predictions[0], nil), num.Mean(t.Target.Values, nil)
	nearLogMean := func() bool {
		sum := 0.0
		for _, y := range t.Target.Values {
			sum += forth(y)
		}
		logMean := sum / float64(len(t.Target.Values))
		return math.Abs(mean-logMean) < 0.25*math.Abs(logMean)
	}
	// With many zeros or much noise, turning back gains little. The sign is then that the mean is that of the target's logarithms.
	return mean < 0.6*wanted && errorRatio("mae") < 0.6 ||
		mean < 0.5*wanted && errorRatio("rmse") < 1 && nearLogMean()
}

// checkExpected compares the predictions with the user's own, wherever those have no gap.
func (s *Setup) checkExpected(f *Fitted, p model.Predictions) bool {
	at, positions, target := s.node.At("expect"), s.data.Read(s.data.Positions), s.data.Target
	want := s.gather(s.Expect, "expect")
	if want == nil {
		return false
	}
	compared, wrong, mirrored := 0, 0, 0
	var example string
	for output, values := range want {
		tolerance := toleranceFor(values, target.Task)
		for row, x := range values {
			if math.IsNaN(x) {
				continue
			}
			got := p[output][row]
			compared, mirrored = compared+1, mirrored+num.Bit(math.Abs(1-got-x) <= tolerance)
			if math.Abs(got-x) > tolerance {
				if wrong++; example == "" {
					example = fmt.Sprintf("in data row %d, Dossier has %.7g and the column %.7g", positions[row], got, x)
				}
			}
		}
	}
	switch {
	case compared == 0:
		at.Errorf("the expected predictions are all gaps in the rows that the report reads")
	case wrong == 0:
		f.Description.Say("Its predictions match all %s given in the data.", words.Whole(compared))
		return true
	case mirrored == compared && target.Task == model.Binary:
		at.Errorf("the expected predictions are those of the other class than %s; check the order of model.classes, and data.positive", target.Classes[1])
	default:
		at.Errorf("%s of %s differ from the expected ones: %s. The data may have been prepared in another way than in training; check classes, one_hot, transform, the order of features, and what stands for a gap",
			words.Whole(wrong), words.Count(compared, "prediction"), example)
	}
	return false
}

// toleranceFor allows for float32 arithmetic, and for values that were rounded when saved.
func toleranceFor(values []float64, task model.Task) float64 {
	low, high := num.Range(values)
	tolerance := 3e-5 * max(math.Abs(low), math.Abs(high))
	for decimals := 2 * num.Bit(task != model.Regression); decimals <= 6; decimals++ {
		if unit := math.Pow10(-decimals); !slices.ContainsFunc(values, func(x float64) bool { return math.Abs(math.Remainder(x, unit)) > 1e-4*unit }) {
			return tolerance + unit/2
		}
	}
	return tolerance
}

// describe adds what every model's account says: its class, its scale and its indicators.
func (s *Setup) describe(m *document.Model) {
	t := s.data.Target
	m.Task, m.Classes, m.Transform = string(t.Task), t.Classes, s.Transform
	if t.Task == model.Binary {
		m.Positive = t.Classes[1]
	}
	switch {
	case t.Raw:
		m.Scores = true
		m.Say("Its predictions are scores that rank the rows. They are not probabilities, nor in the target's units.")
	case t.Task == model.Binary:
		m.Threshold = t.Threshold
		m.Say("Its predictions are the probability of %s, as against %s.", m.Positive, t.Classes[0])
	case s.Transform != "":
		m.Say("It works on the %s scale. Each row's prediction is turned back into the target's units before any average.", s.Transform)
	}
	if n := len(s.OneHot); n > 0 {
		m.Say("The indicators for %s are treated as one feature%s.", words.Some(s.OneHot, 8), words.Plural(n, "", " each"))
	}
}
