package card

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// Kind says who does a step.
type Kind string

// The kinds of step.
const (
	RuleStep  Kind = "rule"
	AgentStep Kind = "agent"
	ToolStep  Kind = "tool"
)

// Status is how far a step has got.
type Status string

// The statuses of a step.
const (
	Running Status = "running"
	Done    Status = "done"
	Warned  Status = "warned"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Mark is the sign that stands for the status in a list of steps.
func (s Status) Mark() string {
	return map[Status]string{Running: "…", Done: "✓", Warned: "!", Failed: "✗", Skipped: "-"}[s]
}

// Step is one stage or tool call of a run. All its text is already redacted.
type Step struct {
	ID     int           `json:"id"`               // from 1, in order of starting
	Parent int           `json:"parent,omitempty"` // the agent step that called this tool
	Kind   Kind          `json:"kind"`
	Name   string        `json:"name"`
	Args   string        `json:"args,omitempty"`
	Status Status        `json:"status"`
	Result string        `json:"result"`           // one line
	Detail string        `json:"detail,omitempty"` // the whole result
	Start  time.Time     `json:"start"`
	Took   time.Duration `json:"took_ns"`
	Model  string        `json:"model,omitempty"`
	Prompt string        `json:"prompt,omitempty"` // the prompt's name and version
	Usage  Usage         `json:"usage,omitzero"`
}

// Run is the record of one pass through the pipeline.
type Run struct {
	ID       string        `json:"run_id"`
	Source   string        `json:"source"`
	Number   int           `json:"number"`
	Start    time.Time     `json:"start"`
	Took     time.Duration `json:"took_ns"`
	Model    string        `json:"model,omitempty"`
	Decision Decision      `json:"decision,omitempty"`
	Usage    Usage         `json:"usage"`
	Error    string        `json:"error,omitempty"`
	Steps    []Step        `json:"steps,omitempty"`
}

// Recorder collects a run's steps and reports each as it starts and ends.
// It is safe for concurrent use, and its zero value reports to nobody.
type Recorder struct {
	OnStep func(Step) // called by one goroutine at a time

	mu    sync.Mutex
	steps []Step
}

// Start records that a step began, and returns it for a later End.
func (r *Recorder) Start(step Step) Step {
	r.mu.Lock()
	defer r.mu.Unlock()
	step.ID, step.Status, step.Start = len(r.steps)+1, Running, time.Now()
	r.steps = append(r.steps, step)
	r.report(step)
	return step
}

// End records how a step ended, with any detail and usage set on it since Start.
func (r *Recorder) End(step Step, status Status, result string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	step.Status, step.Result, step.Took = status, result, time.Since(step.Start)
	r.steps[step.ID-1] = step
	r.report(step)
}

func (r *Recorder) report(step Step) {
	if r.OnStep != nil {
		r.OnStep(step)
	}
}

// Steps returns the steps so far.
func (r *Recorder) Steps() []Step {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.steps)
}

// Usage returns what the steps so far consumed.
func (r *Recorder) Usage() (total Usage) {
	for _, step := range r.Steps() {
		total = total.Plus(step.Usage)
	}
	return total
}

// Count words a number of things, as in a step's result: "1 comment", "2 comments".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
