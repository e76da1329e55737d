package query

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"dossier/internal/check"
	"dossier/table"
)

func set[T any](t *testing.T, limit *T, value T) {
	was := *limit
	*limit = value
	t.Cleanup(func() { *limit = was })
}

func TestABuildsQueriesShareTheirTime(t *testing.T) {
	set(t, &patience, 100*time.Millisecond)
	set(t, &sharedPatience, 150*time.Millisecond)
	ctx := Together(t.Context())
	for _, want := range []string{"look for a join", "in all"} {
		_, err := Select(ctx, nil, endless+"SELECT count(*) FROM n", params)
		check.Fails(t, err, want)
	}
}

func TestAnAggregateStopsAtItsLimitOnMemory(t *testing.T) {
	set(t, &maxHeap, 32<<20)
	_, err := Select(t.Context(), nil, endless+"SELECT mode(hex(zeroblob(50000)) || i) FROM (SELECT i FROM n LIMIT 8000)", params)
	check.Fails(t, err, "holds more values")
}

func TestSQLReadsTheNamedColumnsOfAVeryWideTable(t *testing.T) {
	wide := table.New()
	for j := range 3000 {
		wide.Columns = append(wide.Columns, table.Numbers(fmt.Sprint("x", j), []float64{float64(j)}))
	}
	sources := []Source{{Name: "data", Table: wide}}
	result, err := Select(t.Context(), sources, "SELECT x2999 * x2 + count(*) AS n FROM data", params)
	check.OK(t, err)
	check.Near(t, "n", result.Columns[0].Numbers, []float64{5999}, 0)
	for _, sql := range []string{"SELECT * FROM data", "SELECT \v\ufeff* FROM data", "SELECT 1, d.* FROM data d", "SELECT 1 FROM data NATURAL JOIN data", "SELECT max(" + strings.Join(wide.Names(), ", ") + ") FROM data"} {
		_, err = Select(t.Context(), sources, sql, params)
		check.Fails(t, err, "over 1,999 columns")
	}
}
