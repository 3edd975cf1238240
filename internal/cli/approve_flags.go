package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/config"
	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// These are far more than a comment can hold in any encoding, and than a list of issues needs.
const (
	maxCommentMiB = 1
	maxIssuesMiB  = 64
)

type approveFlags struct {
	desk.Request
	bodyFile, closeReason, duplicateOf string
	yes                                bool
}

func (f *approveFlags) register(cmd *cobra.Command) {
	flags, also := cmd.Flags(), &f.Also
	flags.StringVarP(&f.bodyFile, "body-file", "F", "", "post this `file` as the comment; - is standard input")
	flags.BoolVar(&f.Brief, "brief", false, "post the brief as the comment")
	flags.StringVar(&f.Reply, "reply", "", "use the saved reply of this `name`")
	flags.BoolVar(&f.NoComment, "no-comment", false, "make the changes, and post no comment")
	flags.BoolVar(&f.Question, "question", false, "your words are a question, so the issue waits for an answer")
	flags.StringSliceVarP(&also.AddLabels, "label", "l", nil, "add a label by `name`")
	flags.StringSliceVar(&also.RemoveLabels, "remove-label", nil, "remove a label by `name`")
	flags.StringSliceVarP(&also.Assignees, "assignee", "a", nil, "assign a `login`, or @me")
	flags.StringVarP(&also.Milestone, "milestone", "m", "", "set the milestone by `title`")
	flags.StringVar(&also.Type, "type", "", "set the issue type by `name`")
	flags.StringVarP(&also.Title, "title", "t", "", "set the `title`")
	flags.StringVar(&f.closeReason, "close", "", "close for a `reason`: completed, not_planned or duplicate")
	flags.StringVar(&f.duplicateOf, "duplicate-of", "", "close as a duplicate of this `issue`")
	flags.BoolVar(&also.Reopen, "reopen", false, "reopen")
	flags.StringVar(&also.Lock, "lock", "", "lock for a `reason`: "+strings.Join(card.LockReasons, ", "))
	flags.BoolVar(&f.AcceptChanges, "accept-changes", false, "post although the thread changed as the last try showed")
	flags.BoolVarP(&f.yes, "yes", "y", false, "do not ask first")
	cmd.MarkFlagsMutuallyExclusive("body-file", "brief", "no-comment")
	cmd.MarkFlagsMutuallyExclusive("body-file", "brief", "reply")
	cmd.MarkFlagsMutuallyExclusive("question", "brief", "no-comment")
	cmd.MarkFlagsMutuallyExclusive("reopen", "close")
	cmd.MarkFlagsMutuallyExclusive("reopen", "duplicate-of")
}

// issues returns the ISSUE arguments, with those of standard input in place of "-".
func (f *approveFlags) issues(args []string) ([]string, error) {
	i := slices.Index(args, "-")
	if i < 0 {
		return args, nil
	}
	if f.bodyFile == "-" {
		return nil, errors.New("standard input cannot hold both the issues and the comment")
	}
	text, err := readInput("-", maxIssuesMiB)
	if err != nil {
		return nil, err
	}
	piped, err := issuesIn(text)
	return slices.Replace(args, i, i+1, piped...), err
}

// request checks the flags, but for those of closing.
func (f *approveFlags) request(cmd *cobra.Command) (r desk.Request, err error) {
	// A script's unset variable must not send the saved draft in place of what it meant.
	for _, name := range []string{"body-file", "reply", "close", "duplicate-of", "lock", "milestone", "type", "title"} {
		flag := cmd.Flag(name)
		if flag.Changed && strings.TrimSpace(flag.Value.String()) == "" {
			return r, fmt.Errorf("--%s is empty: give it a value, or leave it out", name)
		}
	}
	r = f.Request
	r.Unseen = f.yes
	r.Also.AddLabels = trimmed(r.Also.AddLabels)
	r.Also.RemoveLabels = trimmed(r.Also.RemoveLabels)
	r.Also.Assignees = trimmed(r.Also.Assignees)
	both, _ := thread.Split(r.Also.AddLabels, r.Also.RemoveLabels)
	if len(both) > 0 {
		return r, fmt.Errorf("--label and --remove-label both name %q", both[0])
	}
	r.Also.Lock, err = oneOf("--lock", r.Also.Lock, card.LockReasons)
	if err != nil || f.bodyFile == "" {
		return r, err
	}
	r.Text, err = readInput(f.bodyFile, maxCommentMiB)
	if err == nil && r.Text == "" {
		err = fmt.Errorf("%s is empty: to post no comment, pass --no-comment", f.bodyFile)
	}
	return r, err
}

// closing is what --close and --duplicate-of say for some issues, or nil.
func (f *approveFlags) closing(issues []desk.Issue) (*card.Close, error) {
	reason, err := oneOf("--close", thread.Reason(f.closeReason), []thread.Reason{thread.Completed, thread.NotPlanned, thread.Duplicate})
	switch {
	case err != nil || reason == "" && f.duplicateOf == "":
		return nil, err
	case f.duplicateOf == "":
		return &card.Close{Reason: reason}, nil
	case reason != "" && reason != thread.Duplicate:
		return nil, fmt.Errorf("--duplicate-of closes as a duplicate, not as %s", reason)
	}
	original, err := thread.ParseRef(f.duplicateOf)
	if err != nil {
		return nil, err
	}
	repo := cmp.Or(original.Repo, issues[0].Desk.Repo())
	for _, issue := range issues {
		if !issue.Desk.Repo().Is(repo) {
			return nil, fmt.Errorf("--duplicate-of names an issue of %s, and %s is in another repository", repo, issue)
		}
	}
	return &card.Close{Reason: thread.Duplicate, DuplicateOf: original.Number}, nil
}

// oneOf returns the choice that a flag's value spells in any way, such as "Not planned". Empty stays empty.
func oneOf[T ~string](flag string, value T, choices []T) (T, error) {
	var names []string
	for _, choice := range choices {
		if specpack.Key(string(choice)) == specpack.Key(string(value)) {
			return choice, nil
		}
		names = append(names, string(choice))
	}
	if value == "" {
		return "", nil
	}
	return "", fmt.Errorf("%s takes one of %s, not %q", flag, strings.Join(names, ", "), value)
}

// trimmed takes the space from around the names in "a, b", and drops blank and repeated ones.
func trimmed(names []string) (kept []string) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" {
			kept = thread.Union(kept, name)
		}
	}
	return kept
}

// readInput returns the text of a file, or of standard input for "-".
func readInput(path string, maxMiB int) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		file, err = os.Open(path)
		if err != nil {
			return "", fmt.Errorf("--body-file: %w", err)
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(maxMiB)<<20+1))
	text := strings.TrimRight(config.Text(data), " \t\n")
	switch {
	case err != nil:
		return "", err
	case len(data) > maxMiB<<20:
		return "", fmt.Errorf("%s is far too long: it is over %d MiB", file.Name(), maxMiB)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return "", fmt.Errorf("%s is not UTF-8 text: save it as UTF-8", file.Name())
	}
	return text, nil
}
