package render

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"dossier/document"
	"dossier/internal/lazy"
)

// hubCard is the front matter of a model's README.md on the Hugging Face Hub.
type hubCard struct {
	License     string     `yaml:"license,omitempty"`
	LicenseName quoted     `yaml:"license_name,omitempty"`
	LicenseLink quoted     `yaml:"license_link,omitempty"`
	Library     quoted     `yaml:"library_name,omitempty"`
	Pipeline    string     `yaml:"pipeline_tag"`
	Tags        []quoted   `yaml:"tags"`
	Datasets    []quoted   `yaml:"datasets,omitempty"`
	Metrics     []string   `yaml:"metrics,omitempty"`
	Index       []hubModel `yaml:"model-index,omitempty"`
}

type hubModel struct {
	Name    quoted      `yaml:"name"`
	Results []hubResult `yaml:"results"`
}

type hubResult struct {
	Task struct {
		Type string `yaml:"type"`
	} `yaml:"task"`
	Dataset struct {
		Type  quoted `yaml:"type"`
		Name  quoted `yaml:"name"`
		Split string `yaml:"split"`
	} `yaml:"dataset"`
	Metrics []hubMetric `yaml:"metrics"`
}

type hubMetric struct {
	Type  string  `yaml:"type"`
	Name  string  `yaml:"name"`
	Value decimal `yaml:"value"`
}

// quoted is a user's text. Readers of YAML 1.1 and 1.2 disagree on what else a bare word may be.
type quoted string

func (q quoted) MarshalYAML() (any, error) {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: strings.ToValidUTF8(string(q), "\ufffd")}, nil
}

// A decimal has no exponent, since PyYAML reads 1e-07 as text.
type decimal float64

func (d decimal) MarshalYAML() (any, error) {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(float64(d), 'f', -1, 64)}, nil
}

// hubMetrics has the Hub's ids for the metrics that we name otherwise.
var hubMetrics = map[string]string{"auc": "roc_auc", "brier": "brier_score", "mcc": "matthews_correlation", "r2": "r_squared"}

// withFrontMatter starts a card's page with its metadata, unless a template has written its own.
// The signature is left for sign to add, since nothing may stand before front matter.
func withFrontMatter(doc *document.Document, page []byte) ([]byte, error) {
	if doc.Card == nil || bytes.HasPrefix(page, []byte("---\n")) {
		return page, nil
	}
	matter, err := yaml.Dump(hubCardOf(doc), yaml.WithIndent(2), yaml.WithLineWidth(-1))
	return slices.Concat([]byte("---\n"), matter, []byte("---\n\n"), bytes.TrimPrefix(page, []byte(signature+"\n\n"))), err
}

func hubCardOf(doc *document.Document) hubCard {
	card := doc.Card
	h := hubCard{Library: quoted(card.Library), Pipeline: "tabular-classification"}
	if doc.Model.Task == "regression" {
		h.Pipeline = "tabular-regression"
	}
	if h.License, h.LicenseName = hubLicense(card.Licence); h.License != "" {
		h.LicenseLink = quoted(card.LicenceLink)
	}
	for _, tag := range append(slices.Clone(card.Tags), "tabular") {
		if !slices.Contains(h.Tags, quoted(tag)) {
			h.Tags = append(h.Tags, quoted(tag))
		}
	}
	if card.Dataset != "" && card.Training != nil { // the Hub takes these for the training data
		h.Datasets = []quoted{quoted(card.Dataset)}
	}
	var r hubResult
	for _, score := range results(doc) {
		id := cmp.Or(hubMetrics[score.Metric], score.Metric)
		h.Metrics, r.Metrics = append(h.Metrics, id), append(r.Metrics, hubMetric{id, score.Label, decimal(score.value)})
	}
	if r.Metrics != nil {
		file := path.Base(card.Evaluation.File)
		r.Task.Type, r.Dataset.Split = h.Pipeline, "test"
		r.Dataset.Name, r.Dataset.Type = quoted(cmp.Or(card.Dataset, file)), quoted(cmp.Or(card.Dataset, slug(strings.TrimSuffix(file, path.Ext(file))), "data"))
		if card.Evaluation.Scheme != "" {
			r.Dataset.Split = "cross_validation"
		}
		h.Index = []hubModel{{quoted(doc.Title), []hubResult{r}}}
	}
	return h
}

// hubLicenses are the ids that the Hub accepts. It refuses a push with any other.
var hubLicenses = strings.Fields(`
	afl-3.0 agpl-3.0 apache-2.0 apple-amlr apple-ascl artistic-2.0 bigcode-openrail-m bigscience-bloom-rail-1.0 bigscience-openrail-m
	bsd bsd-2-clause bsd-3-clause bsd-3-clause-clear bsl-1.0 c-uda cc cc-by-2.0 cc-by-2.5 cc-by-3.0 cc-by-4.0 cc-by-nc-2.0 cc-by-nc-3.0
	cc-by-nc-4.0 cc-by-nc-nd-3.0 cc-by-nc-nd-4.0 cc-by-nc-sa-2.0 cc-by-nc-sa-3.0 cc-by-nc-sa-4.0 cc-by-nd-4.0 cc-by-sa-3.0 cc-by-sa-4.0 cc0-1.0
	cdla-permissive-1.0 cdla-permissive-2.0 cdla-sharing-1.0 creativeml-openrail-m deepfloyd-if-license ecl-2.0 epl-1.0 epl-2.0 etalab-2.0
	eupl-1.1 eupl-1.2 fair-noncommercial-research-license gemma gfdl gpl gpl-2.0 gpl-3.0 grok2-community h-research intel-research isc
	lgpl lgpl-2.1 lgpl-3.0 lgpl-lr llama2 llama3 llama3.1 llama3.2 llama3.3 llama4 lppl-1.3c mit mpl-2.0 ms-pl ncsa odbl odc-by ofl-1.1
	openmdw-1.0 openrail openrail++ osl-3.0 other pddl postgresql unknown unlicense wtfpl zlib`)

var (
	notInSlug = lazy.Regexp(`[^a-z0-9.]+`)
	// licenceFiller matches what a licence's name can lose and still be the same licence.
	licenceFiller = lazy.Regexp(`^the |,? \b(licen[cs]e|version)\b|-only$`)
)

// hubLicense returns the Hub's id for a licence, or else other and a name in the Hub's alphabet.
func hubLicense(licence string) (id string, name quoted) {
	lower := strings.ToLower(strings.Join(strings.Fields(licence), " "))
	for _, id := range []string{lower, strings.ReplaceAll(licenceFiller().ReplaceAllString(lower, ""), " ", "-")} {
		if lower == "" || slices.Contains(hubLicenses, id) {
			return id, ""
		}
	}
	// A name must not pass for a licence that it is not, as GPL-2.0+ would.
	if custom := slug(lower); custom != "" && !slices.Contains(hubLicenses, custom) {
		return "other", quoted(custom)
	}
	return "other", "custom"
}

func slug(text string) string {
	return strings.Trim(notInSlug().ReplaceAllString(strings.ToLower(text), "-"), "-.")
}
