package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dossier/document"
	"dossier/internal/lazy"
	"dossier/internal/prose"
	"dossier/internal/spec"
	"dossier/internal/words"
)

// cardSpec is what only people know about a model.
type cardSpec struct {
	Description string       `spec:"description,verbatim" foreign:"summary model_description model_details about" help:"what the model is, in Markdown, as are the other passages"`
	Owners      []string     `spec:"owners" foreign:"owner authors author developers developed_by" help:"the people or teams who answer for the model"`
	Contact     string       `spec:"contact,verbatim" foreign:"email model_card_contact" help:"where to send questions"`
	Version     string       `spec:"version" foreign:"model_version" help:"the model's version"`
	Licence     *licenceSpec `spec:"licence" help:"the model's licence, such as mit or cc-by-4.0"`
	License     *licenceSpec `spec:"license" help:"the same as licence"`
	Citation    string       `spec:"citation,verbatim" foreign:"citations citation_bibtex bibtex references" help:"how to cite the model; BibTeX is shown as code"`

	IntendedUse     string      `spec:"intended_use,verbatim" foreign:"uses use_cases direct_use users" help:"what the model is for, and who is meant to use it"`
	OutOfScope      string      `spec:"out_of_scope,verbatim" foreign:"out_of_scope_use out_of_scope_uses misuse" help:"what it must not be used for"`
	Factors         factorsSpec `spec:"factors" foreign:"groups sensitive_features" help:"the columns by whose groups results are given, or a map of factors to why each matters"`
	Metrics         string      `spec:"metrics,verbatim" help:"why these scores and this threshold suit the use"`
	DataSources     string      `spec:"data_sources,verbatim" foreign:"data sources evaluation_data testing_data" help:"where this report's data came from, and whom it covers"`
	TrainingData    string      `spec:"training_data,verbatim" help:"what the model was trained on"`
	Ethics          string      `spec:"ethical_considerations,verbatim" foreign:"ethics risks" help:"who could be harmed and how, and what was done about it"`
	Limits          string      `spec:"limits,verbatim" foreign:"limitations caveats bias_risks_limitations" help:"where the model is known to be weak, or is untested"`
	Recommendations string      `spec:"recommendations,verbatim" help:"what its users should do about that"`

	Tags    []string          `spec:"tags" foreign:"keywords" help:"words by which to find it on the Hugging Face Hub"`
	Library string            `spec:"library" foreign:"library_name" help:"the Hub's name for the library that loads it; by default that of a saved model's format"`
	Dataset string            `spec:"dataset" foreign:"datasets" help:"the id of this report's data on the Hub, as OWNER/NAME"`
	Place   map[string]string `spec:"place" enum:"front model_details intended_use factors metrics evaluation_data training_data quantitative_analyses ethical_considerations caveats" help:"the section for a cell, by its id"`
}

type licenceSpec struct {
	Name string `spec:"name,required,bare" help:"the licence's id or name"`
	Link string `spec:"link" foreign:"url license_link" help:"the https address of its text, or LICENSE for the file beside the card"`
}

type factorsSpec struct {
	Column  string            `spec:",bare"`
	Columns []string          `spec:",bare"`
	Reasons map[string]string `spec:",bare,verbatim"`
}

// placeholder matches what people and other tools' templates put where the words are still to come.
var placeholder = lazy.Regexp(`(?i)^[\s\p{P}<>]*(todo|tbd|tba|fixme|more information needed)?[\s\p{P}<>]*$|^\s*(TODO|FIXME):[^\n]*\s*$`)

func unlessPlaceholder(text string) string {
	if placeholder().MatchString(text) {
		return ""
	}
	return text
}

// passages returns the Markdown that was written, by key.
func (s *cardSpec) passages() map[string]string {
	all := map[string]string{
		"description": s.Description, "contact": s.Contact, "citation": s.Citation, "intended_use": s.IntendedUse, "out_of_scope": s.OutOfScope,
		"metrics": s.Metrics, "data_sources": s.DataSources, "training_data": s.TrainingData,
		"ethical_considerations": s.Ethics, "limits": s.Limits, "recommendations": s.Recommendations,
	}
	if bibtex().MatchString(s.Citation) {
		all["citation"] = prose.Fenced("bibtex", s.Citation)
	}
	maps.DeleteFunc(all, func(_, text string) bool { return placeholder().MatchString(text) })
	return all
}

var (
	bibtex      = lazy.Regexp(`^\s*@\w+\s*\{`)
	licenceLink = lazy.Regexp(`^(https://[\w.-]+(:\d+)?([/?#][\w.~:/?#@!$&'*+,;=%-]*)?|LICENSE(\.md)?|)$`)
	hubID       = lazy.Regexp(`^((\w[\w-]*/)?\w[\w.-]*)?$`)
)

func (j *job) cardNode() *spec.Node { return j.file.Root.Child("card") }

// factors lists the card's factors in the spec's order.
func (j *job) factors() []string {
	f := j.spec.Card.Factors
	if f.Reasons != nil {
		return j.cardNode().Child("factors").Keys()
	}
	return slices.DeleteFunc(append([]string{f.Column}, f.Columns...), placeholder().MatchString)
}

// checkCard adds the card's own cells, now that the data is known, and finds its faults.
func (j *job) checkCard() error {
	s, node := j.spec.Card, j.cardNode()
	if s == nil {
		return nil
	} else if j.model == nil {
		node.At().Errorf("a card describes a model; add model: {path: FILE}, or model: {gbm: {}}")
	}
	if s.Licence != nil && s.License != nil {
		node.At("license").Name().Errorf("licence and license are the same key, so give only one")
	}
	for key, l := range map[string]*licenceSpec{"licence": s.Licence, "license": s.License} {
		if l != nil && !licenceLink().MatchString(l.Link) {
			node.At(key, "link").Errorf("link takes an https address, with any spaces or brackets percent-encoded, or the file name LICENSE or LICENSE.md")
		}
	}
	if !hubID().MatchString(s.Dataset) {
		node.At("dataset").Errorf("dataset takes an id on the Hugging Face Hub, as OWNER/NAME; to describe the data, use data_sources")
	}
	if j.model == nil || j.data == nil {
		return nil
	}
	if err := j.addCardCells(j.factorColumns()); err != nil {
		return err
	}
	for id := range s.Place {
		if _, err := j.cell(id); err != nil {
			node.At("place", id).Name().Errorf("%v", err)
		}
	}
	j.writtenCard(false)
	return nil
}

// factorColumns returns the factors that are columns. Any other needs a reason, so that a slip of the pen stops the build.
func (j *job) factorColumns() (columns []string) {
	names, node := j.data.Table.Names(), j.cardNode().Child("factors")
	for _, factor := range j.factors() {
		alike := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, factor) })
		switch at := node.At(factor); {
		case slices.Contains(names, factor):
			columns = append(columns, factor)
		case alike:
			at.Errorf("%s", words.Unknown("column", factor, names))
		case placeholder().MatchString(j.spec.Card.Factors.Reasons[factor]):
			at.Errorf("%s (a factor that the data lacks needs its reason, as in factors: {NAME: why it matters})", words.Unknown("column", factor, names))
		}
	}
	return columns
}

// writtenCard returns the authors' part, with its inline values. Before the cells have run, it only checks them.
func (j *job) writtenCard(ran bool) *document.Card {
	s, node := j.spec.Card, j.cardNode()
	licence := cmp.Or(s.Licence, s.License, &licenceSpec{})
	card := &document.Card{
		Owners: slices.DeleteFunc(slices.Clone(s.Owners), placeholder().MatchString), Version: unlessPlaceholder(s.Version),
		Licence: unlessPlaceholder(licence.Name), LicenceLink: licence.Link, Tags: slices.DeleteFunc(slices.Clone(s.Tags), placeholder().MatchString),
		Library: unlessPlaceholder(s.Library), Dataset: s.Dataset, Prose: s.passages(), Factors: []document.Factor{}, Missing: []string{},
	}
	for key, text := range card.Prose {
		card.Prose[key] = j.fill(text, node.At(key), ran)
	}
	for _, name := range j.factors() {
		card.Factors = append(card.Factors, document.Factor{Name: name, Why: j.fill(unlessPlaceholder(s.Factors.Reasons[name]), node.At("factors", name), ran)})
	}
	known := map[string]bool{"owners": len(card.Owners) > 0, "licence": card.Licence != "", "factors": len(card.Factors) > 0, "training_data": j.model.Traits().Trained}
	for key := range strings.FieldsSeq("owners licence citation intended_use out_of_scope factors data_sources training_data ethical_considerations limits") {
		if !known[key] && card.Prose[key] == "" {
			card.Missing = append(card.Missing, key)
		}
	}
	return card
}
