//go:build interop

package report_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"dossier/internal/check"
	"dossier/report"
)

func runProgram(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), name, args...)
	var messages strings.Builder
	command.Dir, command.Stderr = t.TempDir(), &messages
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, messages.String())
	}
	return out
}

func TestInteropModelsGiveTheirLibrariesAnswers(t *testing.T) {
	t.Setenv("MLFLOW_DISABLE_TELEMETRY", "true")
	t.Setenv("ORT_DISABLE_TELEMETRY", "1")
	dir := t.TempDir()
	runProgram(t, "python", check.Path("testdata/interop/cases.py"), dir)
	runProgram(t, "Rscript", check.Path("testdata/interop/cases.R"), dir)
	cases, err := os.ReadDir(dir)
	check.OK(t, err)
	check.Within(t, "cases", float64(len(cases)), 130, 1000)
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			folder := filepath.Join(dir, c.Name())
			options := report.Options{Trust: strings.HasPrefix(c.Name(), "python") || strings.HasPrefix(c.Name(), "r-")}
			if c.Name() == "mlflow" {
				options = report.Options{Trust: true, Params: map[string]string{"url": serveMLflow(t, filepath.Join(folder, "model"))}}
			}
			checkCase(t, folder, options)
		})
	}
}

func serveMLflow(t *testing.T, model string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check.OK(t, err)
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	check.OK(t, listener.Close())
	server := exec.Command("mlflow", "models", "serve", "--model-uri", model, "--env-manager", "local", "--host", "127.0.0.1", "--port", port)
	server.Dir, server.SysProcAttr = t.TempDir(), &syscall.SysProcAttr{Setpgid: true}
	check.OK(t, server.Start())
	t.Cleanup(func() {
		check.OK(t, syscall.Kill(-server.Process.Pid, syscall.SIGKILL))
		check.Fails(t, server.Wait(), "killed")
	})
	address := "http://127.0.0.1:" + port
	for range 600 {
		if response, err := http.Get(address + "/ping"); err == nil {
			check.OK(t, response.Body.Close())
			return address
		}
		time.Sleep(200 * time.Millisecond)
	}
	t.Fatal("the server did not start")
	return ""
}

func TestInteropLightGBMLoadsOurTrees(t *testing.T) {
	csv := simulate(1, 400, "x one,town,code,flag,value,two,three", func(i int, r *rand.Rand) []any {
		x, town, code, flag := r.NormFloat64(), r.IntN(40), r.IntN(3), r.IntN(2)
		signal := x + float64(town%3+code%2+flag) + r.NormFloat64()
		return []any{label(i%7 == 0, "", fmt.Sprint(x)), label(town == 0, "", fmt.Sprint("é", town)), 10 - 4*code, flag == 1, math.Exp(signal / 3), signal > 2, int(max(0, min(2, signal)))}
	})
	for _, c := range [][2]string{{"value", ""}, {"value", "transform: log"}, {"two", ""}, {"three, task: multiclass", ""}} {
		data, model := "target: "+c[0]+", features: [x one, town, code, flag], categorical: code", c[1]
		b := build(t, fmt.Sprintf("data: {path: d.csv, %s}\nmodel: {gbm: {splits: 8, min_leaf: 2}, %s}\nanalyses: [predictions]", data, model), csv)
		dir := filepath.Dir(save(t, "", "model.txt", b.write(report.Model)["model.txt"], "d.csv", csv))
		var theirs []float64
		check.OK(t, json.Unmarshal(runProgram(t, "python", check.Path("testdata/interop/predict.py"), filepath.Join(dir, "model.txt"), filepath.Join(dir, "d.csv"), "town", "code"), &theirs))
		check.Near(t, data, b.numbers("predictions.values.prediction"), theirs, 1e-9)
	}
}
