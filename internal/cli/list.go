package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/specpack"
)

// freshFor is how long after a sync the mirror is listed without asking GitHub.
const freshFor = time.Minute

type listOptions struct {
	queue, filter, sort string
	limit               int
	refresh, scores     bool
}

func (a *app) listCommand() *cobra.Command {
	var opts listOptions
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List open issues, and whose turn it is",
		Example: `  docket list
  docket list --queue inbox
  docket list --filter 'is:triage score:<60' --sort score --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withWorkspace(cmd.Context(), nil, func(w *desk.Workspace, _ []desk.Issue) error { return a.list(cmd.Context(), w, opts) })
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.queue, "queue", "q", "all", "the queue's `name`")
	flags.StringVarP(&opts.filter, "filter", "f", "", "a `filter`, as in the console")
	flags.StringVar(&opts.sort, "sort", "", "the `order`: activity, priority, reply, age, reactions or score (default: the queue's own)")
	flags.IntVarP(&opts.limit, "limit", "L", 0, "list at most `n` issues")
	flags.BoolVar(&opts.scores, "scores", false, "work out each issue's category and score")
	flags.BoolVar(&opts.refresh, "refresh", false, "ask GitHub even if the last sync was within a minute")
	return cmd
}

func (a *app) list(ctx context.Context, w *desk.Workspace, opts listOptions) error {
	rows, err := a.listed(ctx, w, opts)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		a.out.note("No open issue of %s matches.", w.Status().Name)
	}
	return printRows(a.out, w, rows)
}

// listed syncs if need be, and returns the rows that the options choose.
func (a *app) listed(ctx context.Context, w *desk.Workspace, opts listOptions) ([]queue.Row, error) {
	q, err := findQueue(w.Home().Queues(), opts.queue)
	if err != nil {
		return nil, err
	}
	filter, err := queue.ParseFilter(q.Filter + " " + opts.filter)
	if err != nil {
		return nil, err
	}
	order, err := queue.ParseOrder(cmp.Or(opts.sort, string(q.Order)))
	if err != nil {
		return nil, err
	}
	failed := w.Update(ctx, func(ctx context.Context, d *desk.Desk) error {
		s := d.Status()
		if s.Local || !opts.refresh && s.AllOpen && s.SyncedWithin(freshFor) {
			return nil
		}
		return d.Refresh(ctx)
	})
	if err := a.orMirrors(ctx, w, failed); err != nil {
		return nil, err
	}
	rows, failed := w.Rows(ctx)
	if filter.NeedsAssessment() || order.NeedsAssessment() {
		failed = append(failed, w.Assess(ctx, rows)...)
	}
	if err := a.goOnWithout(ctx, w, failed); err != nil {
		return nil, err
	}
	partial := len(a.leftOut) == 0 && !w.Status().AllOpen || slices.ContainsFunc(rows, func(row queue.Row) bool { return row.Unread && row.Recent() })
	if partial {
		a.out.note("warning: the mirror is partial, so an issue may be missing or in the wrong queue; `docket sync` fetches the rest")
	}
	rows = slices.DeleteFunc(rows, func(row queue.Row) bool { return !filter.Matches(&row) })
	queue.Sort(rows, order)
	if opts.limit > 0 {
		rows = rows[:min(opts.limit, len(rows))]
	}
	if !partial && slices.ContainsFunc(rows, func(row queue.Row) bool { return row.Unread }) {
		a.out.note("warning: some old issues' comments are not fetched, so their queue may be wrong; `docket triage --all` fetches them")
	}
	if opts.scores {
		err = a.goOnWithout(ctx, w, w.Assess(ctx, rows))
	}
	return rows, err
}

// findQueue returns the queue of that name, or one for a place such as "answered".
func findQueue(queues []queue.Queue, name string) (queue.Queue, error) {
	var names []string
	for _, q := range queues {
		if specpack.Key(q.Name) == specpack.Key(name) || q.Filter == "is:"+strings.ToLower(name) {
			return q, nil
		}
		names = append(names, q.Name)
	}
	if _, err := queue.ParseFilter("is:" + name); err == nil {
		return queue.Queue{Name: name, Filter: "is:" + name}, nil
	}
	return queue.Queue{}, fmt.Errorf("there is no queue %q: choose from %s", name, strings.Join(names, ", "))
}

func printRows(out *output, w *desk.Workspace, rows []queue.Row) error {
	header := []string{"ISSUE", "QUEUE", "TITLE", "LABELS", "UPDATED"}
	explained := slices.ContainsFunc(rows, func(row queue.Row) bool { return row.Why != "" })
	if explained {
		header = append(header, "WHY")
	}
	assessed := len(rows) > 0 && rows[0].Assessment.Decision != ""
	if assessed {
		header = append(header, "CATEGORY", "SCORE", "NEXT")
	}
	return table(out, rows, header, func(row queue.Row) []string {
		cells := []string{issueCell(w, row.Repo, row.Number), string(row.Place), row.Title, strings.Join(row.Labels, ", "), day(row.UpdatedAt)}
		if explained {
			cells = append(cells, row.Why)
		}
		if !assessed {
			return cells
		}
		score := ""
		if row.Assessment.Scored {
			score = strconv.Itoa(row.Assessment.Score)
		}
		return append(cells, row.Assessment.Category, score, string(row.Assessment.Decision))
	})
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format(time.DateOnly)
}
