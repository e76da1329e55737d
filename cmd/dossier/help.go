package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dossier/report"
)

// helpTopics describes the spec and its cells, from the structs that validate them.
func helpTopics() []*cobra.Command {
	return []*cobra.Command{
		helpTopic("spec", "The keys of a spec", func() string { return "A spec is a YAML file with these keys:\n\n" + listKeys(report.SpecKeys()) }),
		helpTopic("analyses", "The cells, and their options", listCells),
	}
}

// helpTopic writes its text only when asked, so that other commands start sooner.
func helpTopic(name, short string, text func() string) *cobra.Command {
	topic := &cobra.Command{Use: name, Short: short}
	topic.SetHelpFunc(func(command *cobra.Command, _ []string) { fmt.Fprintln(command.OutOrStdout(), text()) })
	return topic
}

func listCells() string {
	var cells strings.Builder
	cells.WriteString("Each entry under analyses is a cell: a name, or a name with options.\n")
	for _, a := range report.Analyses() {
		fmt.Fprintf(&cells, "\n%s: %s\n%s", a.Name, a.Help, listKeys(report.CellKeys(a)))
	}
	return cells.String() + "\nEvery cell also takes:\n" + listKeys(report.CommonKeys()) + "\nThe entry include: FILE stands for the cells in another file.\n"
}

// listKeys writes each key beside its help, within 100 columns.
func listKeys(keys []report.Key) string {
	indent := 10
	for _, key := range keys {
		indent = max(indent, len(key.Name))
	}
	var out strings.Builder
	for _, key := range keys {
		help := key.Help
		if key.Default != "" {
			help += " (default " + key.Default + ")"
		}
		line := fmt.Sprintf("  %-*s ", indent, key.Name)
		for word := range strings.FieldsSeq(help) {
			if len(line)+len(word) >= 100 {
				out.WriteString(line + "\n")
				line = strings.Repeat(" ", indent+3)
			}
			line += " " + word
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}
