package cli

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/docket/docket/internal/desk"
	"github.com/docket/docket/triage/snip"
	"github.com/docket/docket/triage/thread"
)

//go:embed mcp_instructions.txt
var mcpInstructions string

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve the issues to a coding agent, which can read and propose",
		Long: `Speaks the Model Context Protocol on standard input and output. The tools are
list_issues, get_issue, search_issues, triage_issue and propose. None of them
posts or approves: propose saves a draft for you to review.`,
		Example: `  claude mcp add docket -- docket mcp -R cli/cli
  codex mcp add docket -- docket mcp -R cli/cli`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(os.Stdin) {
				return errors.New("this is for an MCP client to start: see `docket mcp --help`")
			}
			return newMCPServer(*a).Run(cmd.Context(), &mcp.StdioTransport{})
		},
	}
}

// mcpTools serves each call as a command of its own, so that it sees what the
// console and other commands have done since the last.
type mcpTools struct {
	app  app
	read sync.Map // thread.Ref → *thread.Snapshot, as the agent last read it
}

func newMCPServer(a app) *mcp.Server {
	a.env.DryRun = true // no tool writes, and now none can
	a.source.noModel = true
	tools := &mcpTools{app: a}
	server := mcp.NewServer(&mcp.Implementation{Name: "docket", Version: version()},
		&mcp.ServerOptions{Instructions: mcpInstructions, Capabilities: &mcp.ServerCapabilities{}})
	reads := func(name, description string) *mcp.Tool {
		return &mcp.Tool{Name: name, Description: description, Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true}}
	}
	addTool(server, tools, reads("list_issues", "List open issues, with the queue that each is in."), (*mcpCall).listIssues)
	addTool(server, tools, reads("search_issues", "Search open and closed issues and their comments, best match first."), (*mcpCall).searchIssues)
	addTool(server, tools, reads("get_issue", "Read an issue and its comments."), (*mcpCall).getIssue)
	addTool(server, tools, reads("triage_issue", "Get docket's evidence on an issue: its category, what the report lacks, "+
		"similar issues, suspected files, likely labels and owners, and docket's own draft. Nothing is saved."), (*mcpCall).triageIssue)
	addTool(server, tools, &mcp.Tool{
		Name: "propose",
		Description: "Save a comment and changes as the issue's draft, in place of your last. Nothing is posted: " +
			"the maintainer reviews it. If the result says that the comment was flagged, reword it and propose again.",
		Annotations: &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true},
	}, (*mcpCall).propose)
	return server
}

// mcpCall is one call of a tool.
type mcpCall struct {
	app
	tools     *mcpTools
	workspace *desk.Workspace
	client    string
}

// addTool serves a tool whose result is text. The command's warnings go to the agent too.
func addTool[In any](server *mcp.Server, tools *mcpTools, tool *mcp.Tool, run func(*mcpCall, context.Context, In) (string, error)) {
	const longestMessage = 4000
	// A list is not also null, since some clients cannot read a schema with two types.
	list := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[[]string](): {Type: "array", Items: &jsonschema.Schema{Type: "string"}}}
	tool.InputSchema, _ = jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: list}) // each input is a plain struct
	mcp.AddTool(server, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		var warnings strings.Builder
		call := &mcpCall{app: tools.app, tools: tools}
		call.out = &output{stdout: &warnings, stderr: &warnings}
		client := request.ClientInfo()
		if client != nil {
			call.client = client.Name
		}
		var text string
		err := call.withWorkspace(ctx, nil, func(w *desk.Workspace, _ []desk.Issue) (err error) {
			call.workspace = w
			text, err = run(call, ctx, in)
			return err
		})
		if text == "" { // with a text, an error only sums up the warnings about other repositories
			return nil, nil, errors.New(snip.Shorten(err.Error(), longestMessage))
		}
		text = strings.TrimSpace(text + "\n" + snip.Shorten(warnings.String(), longestMessage))
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	})
}

// find returns an issue of the repositories that the server was started on, and of no other.
func (c *mcpCall) find(ctx context.Context, text string) (desk.Issue, error) {
	ref, err := thread.ParseRef(text)
	if err != nil {
		return desk.Issue{}, err
	}
	issue, err := c.workspace.Find(ctx, ref)
	if ambiguous, ok := errors.AsType[*desk.AmbiguousError](err); ok { // its message has titles, which may be withheld
		var refs []string
		for _, choice := range ambiguous.Choices {
			refs = append(refs, choice.Ref.String())
		}
		err = fmt.Errorf("say which issue you mean: %s", strings.Join(refs, " or "))
	}
	return issue, err
}

type issueInput struct {
	Issue string `json:"issue" jsonschema:"the issue as text: 12, owner/repo#12 or its URL"`
}

func (c *mcpCall) getIssue(ctx context.Context, in issueInput) (string, error) {
	return c.readIssue(ctx, in, desk.Outside.Issue)
}

func (c *mcpCall) triageIssue(ctx context.Context, in issueInput) (string, error) {
	return c.readIssue(ctx, in, desk.Outside.Evidence)
}

func (c *mcpCall) readIssue(ctx context.Context, in issueInput, read func(desk.Outside, context.Context, int) (desk.Reading, error)) (string, error) {
	issue, err := c.find(ctx, in.Issue)
	if err != nil {
		return "", err
	}
	reading, err := read(issue.Desk.Outside(), ctx, issue.Number)
	if err == nil {
		c.tools.read.Store(issue.Ref(), reading.AsOf)
	}
	return reading.Text, err
}

// spareRows are found beyond a page, to stand in for those that an agent may not see.
const spareRows = 50

// page is how many rows a list or a search is asked for.
type page struct {
	Limit  int `json:"limit,omitempty" jsonschema:"at most 50; 20 by default"`
	Offset int `json:"offset,omitempty" jsonschema:"how many rows to skip"`
}

func (p page) bounds() (from, to int) {
	const usual, most, farthest = 20, 50, 100_000
	from = min(max(p.Offset, 0), farthest)
	return from, from + min(cmp.Or(max(p.Limit, 0), usual), most)
}

type listInput struct {
	Queue  string `json:"queue,omitempty" jsonschema:"inbox, triage, drafts, waiting, backlog, or all, which is the default"`
	Filter string `json:"filter,omitempty" jsonschema:"words of the title, and terms such as label:bug, no:assignee, category:bug or -is:draft"`
	page
}

func (c *mcpCall) listIssues(ctx context.Context, in listInput) (string, error) {
	from, to := in.bounds()
	rows, err := c.listed(ctx, c.workspace, listOptions{queue: cmp.Or(in.Queue, "all"), filter: in.Filter, limit: to + spareRows})
	if err != nil {
		return "", err
	}
	hits := make([]desk.Hit, len(rows))
	for i, row := range rows {
		hits[i].Row = row
	}
	return c.workspace.Listing(ctx, desk.Listed{Tool: "list_issues", Filter: in.Filter, From: from, To: to}, hits)
}

type searchInput struct {
	Query string `json:"query" jsonschema:"words that must all match, a phrase in double quotes, and terms such as is:closed or label:bug"`
	page
}

func (c *mcpCall) searchIssues(ctx context.Context, in searchInput) (string, error) {
	from, to := in.bounds()
	hits, err := c.found(ctx, c.workspace, in.Query, to+spareRows, false)
	if err != nil {
		return "", err
	}
	return c.workspace.Listing(ctx, desk.Listed{Tool: "search_issues", Searched: in.Query, From: from, To: to}, hits)
}
