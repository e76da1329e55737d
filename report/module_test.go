package report_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dossier/internal/check"
)

func TestTheExamplesWorkOutsideThisModule(t *testing.T) {
	dir := t.TempDir()
	module := strings.Replace(string(check.Read(t, "go.mod")), "module dossier", "module outside", 1) + "\nrequire dossier v0.0.0\nreplace dossier => " + check.Path("") + "\n"
	for name, content := range map[string][]byte{"go.mod": []byte(module), "go.sum": check.Read(t, "go.sum"), "example_test.go": check.Read(t, "report/example_test.go")} {
		check.OK(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
	}
	command := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", ".")
	command.Dir = dir
	out, _ := command.CombinedOutput()
	check.Says(t, string(out), "--- PASS: Example_table", "--- PASS: Example_model", "--- PASS: Example_analysis")
}
