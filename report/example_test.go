package report_test

import (
	"context"
	"fmt"
	"log"
	"slices"

	"dossier/analyses"
	"dossier/document"
	"dossier/model"
	"dossier/report"
	"dossier/table"
)

func flats() *table.Table {
	return table.New(
		table.Numbers("area", []float64{30, 45, 45, 60, 80, 80}),
		table.Texts("view", []string{"yard", "yard", "sea", "yard", "sea", "yard"}),
		table.Numbers("rent", []float64{320, 440, 660, 610, 980, 790}),
	)
}

// A report on a table in memory.
func Example_table() {
	doc, err := report.Build(context.Background(), "rents.yaml", report.Options{
		Spec: "{data: {target: rent}, model: {linear: {}}, analyses: [predictions]}",
		Data: flats(),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Title, doc.Data.Rows, doc.Data.Features, doc.Model.Summary)
	// Output: rents 6 [area view] Linear regression
}

// A report on a program's own model.
func Example_model() {
	rule := model.Func(func(_ context.Context, features *table.Table) (model.Predictions, error) {
		area, view := features.Column("area"), features.Column("view")
		rents := make([]float64, features.Len())
		for row := range rents {
			if rents[row] = 10 * area.Numbers[row]; view.At(row).Text == "sea" {
				rents[row] += 210
			}
		}
		return model.Predictions{rents}, nil
	})
	doc, err := report.Build(context.Background(), "rents.yaml", report.Options{
		Spec:  "{data: {target: rent}, analyses: [{pdp: {features: area}}]}",
		Data:  flats(),
		Model: rule,
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Cells[0].Tables["curves"].Column("mean").Numbers)
	// Output: [370 520 670 870]
}

// largest is an analysis' options. Its tags give its keys.
type largest struct {
	Feature string `spec:"feature,required" help:"the feature to look at"`
}

func (l *largest) Check(data *analyses.Data) []analyses.Problem {
	return data.CheckFeatures("feature", []string{l.Feature})
}

func (l *largest) Run(_ context.Context, in *analyses.Input) (*analyses.Result, error) {
	most := slices.Max(in.Features.Column(l.Feature).Numbers)
	r := &analyses.Result{
		Tables:  map[string]*table.Table{"result": table.New(table.Texts("feature", []string{l.Feature}), table.Numbers("most", []float64{most}))},
		Figures: []document.Figure{{Caption: "The largest value.", Alt: "One bar.", Layers: []document.Layer{{Mark: document.Bar, Table: "result", X: "feature", Y: "most"}}}},
	}
	r.Say("The largest %s is %g.", in.Label(l.Feature), most)
	return r, nil
}

// A program's own analysis, which the spec uses as it does any other.
func Example_analysis() {
	doc, err := report.Build(context.Background(), "rents.yaml", report.Options{
		Spec: "analyses: [{largest: {feature: area}}, {text: 'Up to {{ largest.result.most }} m².'}]",
		Data: flats(),
		Analyses: []analyses.Analysis{{
			Name: "largest", Title: "The largest",
			Tables: map[string][]string{"result": {"feature", "most"}},
			New:    func() analyses.Cell { return &largest{} },
		}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(doc.Cells[0].Findings[0].Text, doc.Cells[1].Markdown)
	// Output: The largest area is 80. Up to 80 m².
}
