package main

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"dossier/internal/lazy"
	"dossier/report"
)

func initCommand() *cobra.Command {
	options := report.InitOptions{CSV: map[string]string{}}
	command := &cobra.Command{
		Use:   "init DATA",
		Short: "Look at a table, and write a first spec for it",
		Long: `Look at a table, and write a short, commented spec for it in this folder.

The spec leaves out identifiers and columns that cannot be used as they are,
points out likely leakage, and suits the model and the cells to the data.
Without --target, it describes the data alone. No file is ever replaced.`,
		Example: "  dossier init churn.csv --target churned\n  dossier init train.csv --target price --model model.json --test test.csv",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one data file, as in: dossier init churn.csv --target churned")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			draft, err := report.Init(command.Context(), args[0], options)
			if err != nil {
				return err
			}
			for _, note := range draft.Notes {
				command.PrintErrln("-", note)
			}
			next := "Next, run:"
			if draft.Unsettled != nil {
				command.PrintErrf("\n%v\n\n", draft.Unsettled)
				next = "Settle that in the file, and then run:"
			}
			command.PrintErrf("Wrote %s. %s\n\n  dossier build %s\n", draft.Path, next, shellWords(append([]string{draft.Path}, draft.Flags...)))
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Target, "target", "", "the `COLUMN` to predict")
	flags.StringVar(&options.Model, "model", "", "report on the saved model in `FILE`, instead of training one")
	flags.StringVar(&options.Test, "test", "", "a `FILE` of rows that the model is not trained on")
	flags.StringVar(&options.Template, "template", "explain", "the `KIND` of report: "+strings.Join(report.Starters(), ", "))
	flags.Func("csv", "set a key of data.csv, as `KEY=VALUE`, such as encoding=windows-1252; may be repeated", func(text string) error {
		key, value, found := strings.Cut(text, "=")
		if !found {
			return errors.New("write it as KEY=VALUE")
		}
		options.CSV[key] = value
		return nil
	})
	flags.BoolVar(&options.Trust, "trust", false, "load a pickle, joblib or .rds model, which runs the code in it")
	return command
}

var plainWord = lazy.Regexp(`^[\pL\pN_=./:-]+$`)

// shellWords writes arguments as they must be typed.
func shellWords(args []string) string {
	for i, arg := range args {
		switch {
		case plainWord().MatchString(arg):
		case runtime.GOOS == "windows":
			args[i] = `"` + arg + `"` // a path cannot hold a quote there
		default:
			args[i] = fmt.Sprintf("'%s'", strings.ReplaceAll(arg, "'", `'\''`))
		}
	}
	return strings.Join(args, " ")
}
