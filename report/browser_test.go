//go:build browser

package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"dossier/internal/check"
	"dossier/report"
)

// fortyFeatures has long names, long levels, and numbers of every size.
func fortyFeatures(t *testing.T) built {
	header := []string{"y", "occupation", "地域コード", "postcode"}
	for j := range 37 {
		header = append(header, label(j%3 == 0, fmt.Sprintf("sensor_%d_rolling_average_of_the_previous_thirty_days_NORMALISED", j), fmt.Sprint("WWW", j)))
	}
	return build(t, quick("test: 0.5", "summary", "profile", "drift", "metrics", "residuals", "{slices: {by: [occupation, WWW1]}}", "importance", "shap", "interactions",
		"{pdp: {ice: 5, pairs: [[WWW1, occupation], [地域コード, postcode], [WWW1, WWW2]]}}", "{pdp: {id: by, features: [WWW1, 地域コード], by: occupation}}", "ale", "explain", "{sensitivity: {smooth: true}}", "predictions"),
		simulate(1, 600, strings.Join(header, ","), func(i int, r *rand.Rand) []any {
			row := []any{0, label(i%9 == 0, "", fmt.Sprint("Managers of very large and complicated organisations ", i%4)), label(i%2 == 0, "北海道札幌市中央区", "大阪府"), fmt.Sprintf("0%d", i%40)}
			y := 0.0
			for j := range 37 {
				x := r.NormFloat64()
				y += x / float64(j+1)
				row = append(row, x*math.Pow10(j%19-8)+float64(j%4)*math.Pow10(j%19-6))
			}
			row[0] = -4e5 * y
			return row
		}))
}

func TestPagesHaveNoOverlapClippingOrRequest(t *testing.T) {
	pages := map[string]string{"/forty": fortyFeatures(t).write(report.HTML)["report.html"]}
	for i, path := range append(examples(t), check.Path("testdata/gallery.yaml")) {
		pages[fmt.Sprint("/example", i)] = buildFile(t, path).write(report.HTML)["report.html"]
	}
	var strays atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if pages[r.URL.Path] == "" {
			strays.Add(1)
		}
		fmt.Fprint(w, pages[r.URL.Path])
	}))
	defer server.Close()

	b := newTab(t)
	audit := string(check.Read(t, "testdata/layout.js"))
	for path := range pages {
		for _, width := range []int64{320, 390, 700, 1280} {
			b.open(server.URL+path, width)
			if faults := b.evaluate[[]string](audit); len(faults) > 0 {
				t.Errorf("%s at %d pixels: %q", path, width, faults[:min(8, len(faults))])
			}
		}
	}
	check.Equal(t, "other requests", strays.Load(), 0)
}
