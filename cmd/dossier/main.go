// Dossier turns a YAML spec into a report on a dataset and a model.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	_ "dossier/cmd/dossier/internal/hugeheap"
	"dossier/internal/forge"
	"dossier/report"
)

// errFailed ends a command that has done its work, and has said what it found wrong.
var errFailed = errors.New("failed")

// The exit codes.
const (
	exitDone     = 0
	exitFailed   = 1
	exitBadInput = 2
	exitOther    = 3
)

func main() {
	paceCollector()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "dossier",
		Short: "Dossier turns a YAML spec into a report on a dataset and a model",
		Example: `  # churn.yaml
  data: {path: churn.csv, target: churned}
  model: {gbm: {trees: 300}, cv: {folds: 5}}
  analyses: [metrics, importance, pdp]

  dossier build churn.yaml`,
		Version:       report.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("dossier {{.Version}}\n")
	root.AddCommand(initCommand(), buildCommand(), validateCommand(), serveCommand(), verifyCommand(), commentCommand(), diffCommand(), schemaCommand(), templatesCommand())
	root.AddCommand(helpTopics()...)
	addCompletions(root)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	// Until a command starts, any error is about the command line itself.
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errFailed):
		return exitFailed
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(stderr, "Stopped. Nothing was written.")
		return exitOther
	case !started:
		fmt.Fprintf(stderr, "%v\nSee '%s --help'.\n", err, command.CommandPath())
		return exitBadInput
	}
	fmt.Fprintln(stderr, err)
	if errors.Is(err, report.ErrInput) || errors.Is(err, forge.ErrSetup) {
		return exitBadInput
	}
	return exitOther
}
