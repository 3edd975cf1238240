package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/eval"
	"github.com/docket/docket/internal/eval/report"
)

func (a *app) evalReportCommand(dir *eval.Dir) *cobra.Command {
	var list, markdown bool
	var limit int
	cmd := &cobra.Command{
		Use:   "report [RUN...]",
		Short: "Compare runs side by side",
		Long: `Shows runs beside each other and beside the baselines, with the cases on which
they differ. RUN is the start of an id, a model's name or a summary's .json file.
The default is the latest run and the one before it on the same source.`,
		Example: `  docket eval report
  docket eval report gpt-6-luna gpt-5.4-mini
  docket eval report --markdown >> "$GITHUB_STEP_SUMMARY"`,
		RunE: func(_ *cobra.Command, args []string) error {
			if list {
				return listEvals(a.out, *dir)
			}
			runs, err := dir.Load(args...)
			switch {
			case err != nil:
			case a.out.structured():
				for _, run := range runs {
					err = errors.Join(err, emit(a.out, run))
				}
			case markdown:
				a.out.print("%s", report.New(runs, limit).Markdown())
			default:
				a.out.print("%s", report.New(runs, limit).Text(a.out.width))
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&list, "list", false, "list the runs")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write Markdown")
	cmd.Flags().IntVarP(&limit, "limit", "L", listedCases, "show at most `n` cases in a list; 0 for all")
	cmd.MarkFlagsMutuallyExclusive("list", "markdown")
	return cmd
}

func listEvals(out *output, dir eval.Dir) error {
	runs, err := dir.History()
	if err != nil {
		return err
	}
	return table(out, runs, []string{"RUN", "SOURCE", "MODEL", "PROMPTS", "CASES", "RESULT"}, func(s eval.Summary) []string {
		result := "grade " + s.Grade
		measures := s.Main().Measures
		if s.Kind == eval.Backtest && len(measures) > 0 {
			result = fmt.Sprintf("%s %.2f", measures[0].Name, measures[0].Value)
		}
		return []string{s.ID, s.Source, cmp.Or(s.Model, eval.NoModel), s.Prompt, strconv.Itoa(s.Cases), result}
	})
}
