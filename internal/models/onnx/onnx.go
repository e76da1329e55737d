// Package onnx reads the tree ensembles and linear models that skl2onnx
// writes, alone or in a pipeline.
//
// What comes before the estimator is evaluated symbolically, into a function
// of one input for each of the estimator's columns. What comes after it is run
// on a few trial scores, to find out which link it computes.
package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"dossier/internal/lazy"
	"dossier/internal/models/link"
	"dossier/internal/models/saved"
	"dossier/table"
)

// Recognises reports whether a file starts as ONNX does: with its version, and then another field.
func Recognises(content []byte) bool {
	return len(content) > 3 && content[0] == 0x08 && content[1] < 0x40 && slices.Contains([]byte{0x12, 0x1a, 0x22, 0x28, 0x32, 0x3a}, content[2])
}

var notWord = lazy.Regexp(`[^\pL\pN_+]`)

// Read reads a model.
func Read(content []byte) (*saved.Model, error) {
	var p parser
	file := p.parse(content)
	body := p.parse(file.last(7).bytes)
	g := &graph{producers: map[string]*node{}, known: map[string]tensor{}, open: map[string]bool{}, levels: map[int]map[string]bool{}}
	g.Model = &saved.Model{Kind: "onnx", Spell: func(name string) string { return notWord().ReplaceAllString(name, "_") }}
	var nodes []*node
	if body.count(1) > maxOperators {
		return nil, errors.New("its graph is past the limit of 200,000 operators")
	}
	for f := range body.all(1) {
		n := p.node(p.parse(f.bytes))
		nodes = append(nodes, n)
		for _, output := range n.outputs {
			g.producers[output] = n
		}
	}
	for f := range body.all(5) {
		t := p.parse(f.bytes)
		l, single := p.tensor(t)
		g.known[t.text(8)] = constants(l.values(), single)
	}
	inputErr := g.readInputs(&p, slices.Collect(body.all(11)))
	var outputs []string
	for f := range body.all(12) {
		outputs = append(outputs, p.parse(f.bytes).text(1))
	}
	if p.err != nil || len(outputs) == 0 || file.count(8) == 0 {
		return nil, errDamaged
	}
	e, err := g.readEstimator(nodes)
	if err := cmp.Or(inputErr, err, saved.CheckCounts(0, g.Outputs())); err != nil {
		return nil, err
	}
	for _, n := range nodes {
		if labels := n.list("classlabels"); labels != nil {
			g.Classes = texts(labels)
		}
	}
	// A classifier's outputs are its label, and then its probabilities.
	return g.Model, g.findLink(e, outputs[min(1, len(outputs)-1)], len(outputs) > 1 || g.Classes != nil)
}

// readInputs takes named columns, or else tensors of columns that have no names.
func (g *graph) readInputs(p *parser, fields []field) error {
	named := true
	for _, f := range fields {
		info := p.parse(f.bytes)
		if _, initialized := g.known[info.text(1)]; initialized {
			continue
		}
		tensorType := p.parse(p.parse(info.last(2).bytes).last(1).bytes)
		elementType, dimensions, width := tensorType.last(1).bits, slices.Collect(p.parse(tensorType.last(2).bytes).all(1)), uint64(1)
		if len(dimensions) > 1 {
			width = p.parse(dimensions[1].bytes).last(1).bits
		}
		if len(dimensions) > 2 || width < 1 || width > math.MaxInt32 {
			return fmt.Errorf("its input %q is not a table of a fixed width%s", info.text(1), wayOut)
		} else if err := saved.CheckCounts(len(g.Inputs)+int(width), 0); err != nil {
			return err
		}
		name := info.text(1)
		t := tensor{single: elementType == typeFloat, whole: elementType == typeInt32 || elementType == typeInt64}
		for range width {
			at := func(v table.Value) table.Value { return v }
			if t.single {
				at = func(v table.Value) table.Value { return table.NumberValue(saved.Single(v)) }
			}
			t.terms = append(t.terms, term{input: len(g.Inputs), at: at})
			g.Inputs = append(g.Inputs, saved.Input{Name: name, Text: elementType == typeString, Categorical: elementType == typeString})
		}
		g.known[name], named = t, named && width == 1
	}
	if len(g.Inputs) == 0 {
		return errDamaged
	}
	if !named || len(g.Inputs) == 1 && slices.Contains([]string{"X", "input", "float_input"}, g.Inputs[0].Name) {
		for i := range g.Inputs {
			g.Inputs[i].Name = ""
		}
	}
	return nil
}

// findLink runs the rest of the graph on trial scores, and picks the link that gives the same.
func (g *graph) findLink(e estimator, output string, classifier bool) error {
	candidates := []link.Link{link.Identity, link.Exp}
	if classifier {
		candidates = []link.Link{link.Identity, link.Sigmoid, link.ScaledSigmoid(2), link.Softmax, link.SigmoidShares}
	} else if g.Outputs() > 1 {
		return fmt.Errorf("the model has %d targets, and a report is about one; train a model for each", g.Outputs())
	}
	before := g.known
	for trial := 1.0; trial <= 6; trial++ {
		raw := make([]float64, g.Outputs())
		for k := range raw {
			raw[k] = trial * math.Sin(trial*1.9+float64(k*k))
		}
		g.known = maps.Clone(before)
		g.known[e.output] = scores(e.finish(raw))
		result, err := g.evaluate(output)
		if err != nil {
			return err
		}
		got, _ := result.numbers()
		if len(raw) == 1 && len(got) == 2 {
			got = got[1:]
		}
		candidates = slices.DeleteFunc(candidates, func(l link.Link) bool {
			return !slices.EqualFunc(through(l, raw), got, func(a, b float64) bool { return math.Abs(a-b) <= 1e-5*(1+math.Abs(a)) })
		})
	}
	if len(candidates) == 0 {
		return errors.New("what it does to its scores, such as calibrating them, is not supported" + wayOut)
	}
	switch g.Link = candidates[0]; {
	case !classifier:
		g.Output = saved.Values
	case g.Link.IsIdentity() && !e.votes:
		g.Output = saved.Scores
	default:
		g.Output = saved.Probabilities
	}
	if labels := g.known["classes"]; g.Classes == nil && classifier {
		for _, t := range labels.terms {
			g.Classes = append(g.Classes, t.at(table.Value{}).String())
		}
	}
	return nil
}
