package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"dossier/document"
	"dossier/internal/render"
	"dossier/internal/words"
	"dossier/internal/work"
	"dossier/report"
)

func diffCommand() *cobra.Command {
	var asJSON bool
	var dir string
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say what changed between two reports, and whether it matters",
		Long: `Say what changed between two reports, and whether it matters.

OLD and NEW are each a report.json or its folder. Scores are compared by a paired
test. The exit code is 0 whatever changed: to stop a merge, use checks and
dossier build --baseline.`,
		Example: "  dossier diff main/report.json _churn",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			both, err := work.Map(command.Context(), 2, func(i int) (*document.Document, error) { return report.Read(args[i]) })
			if err != nil {
				return err
			}
			old, now := both[0], both[1]
			if now.Changes = report.Diff(old, now); dir != "" {
				written, err := report.Write(command.Context(), now, dir, report.HTML)
				if err != nil {
					return err
				}
				command.PrintErrln("Wrote", written[0])
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(now.Changes)
			}
			_, err = io.WriteString(command.OutOrStdout(), render.ChangesText(now.Changes))
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the changes as report.json has them")
	command.Flags().StringVarP(&dir, "output", "o", "", "also write NEW's page into `DIR`, led by the changes, with the curves overlaid")
	return command
}

func addBaselineFlag(command *cobra.Command, options *report.Options) {
	command.Flags().Func("baseline", "compare with an earlier `REPORT.json`, or the one in a folder", func(path string) (err error) {
		options.Baseline, err = report.Read(path)
		return err
	})
}

// tellVerdict sums up a build's changes and checks, and names those that did not pass.
func tellVerdict(command *cobra.Command, doc *document.Document) error {
	var lines []string
	if c := doc.Changes; c != nil {
		lines = append(lines, strings.TrimSpace(c.Caution+" "+c.Summary))
	}
	if len(doc.Checks) > 0 {
		lines = append(lines, render.CheckTally(doc.Checks))
	}
	for _, c := range doc.Checks {
		if c.Status != document.Passed {
			lines = append(lines, fmt.Sprintf("  %s: %s. %s", words.Capital(string(c.Status)), strings.TrimSuffix(c.Name, "."), c.Detail))
		}
	}
	for _, line := range lines {
		command.PrintErrln(words.Line(line))
	}
	if doc.Failed() {
		return errFailed
	}
	return nil
}
