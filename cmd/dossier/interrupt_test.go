package main

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"dossier/internal/check"
)

func TestAnInterruptedBuildLeavesTheLastReport(t *testing.T) {
	t.Chdir(t.TempDir())
	check.OK(t, os.WriteFile("d.csv", check.Read(t, "testdata/diamonds.csv"), 0o666))
	// Left alone, the second build would take hours.
	spec := "params: {trees: 5}\ndata: {path: d.csv, target: price}\nmodel: {gbm: {trees: '{{ params.trees }}'}, cv: {repeats: 100}}"
	check.OK(t, os.WriteFile("r.yaml", []byte(spec), 0o666))
	var messages bytes.Buffer
	check.Equal(t, "first build", run(t.Context(), []string{"build", "r.yaml"}, &messages, &messages), exitDone)
	before, err := os.ReadFile(filepath.Join("_r", "report.html"))
	check.OK(t, err)

	ctx, interrupt := context.WithCancel(t.Context())
	defer time.AfterFunc(100*time.Millisecond, interrupt).Stop()
	check.Equal(t, "second build", run(ctx, []string{"build", "r.yaml", "-p", "trees=100000"}, &messages, &messages), exitOther)
	check.Says(t, messages.String(), "Stopped. Nothing was written.")
	after, err := os.ReadFile(filepath.Join("_r", "report.html"))
	check.OK(t, err)
	check.Equal(t, "report is whole", bytes.Equal(before, after), true)
}
