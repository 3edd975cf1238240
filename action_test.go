//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
)

type step struct {
	Uses, If, Run string
	With          map[string]string
}

type actionFile struct{ Runs struct{ Steps []step } }

type workflowFile struct {
	On   map[string]yaml.Node
	Jobs map[string]struct{ Steps []step }
}

func read[T any](t *testing.T, path string) (file T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(data, &file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestTheWorkflowsKeepTheScheduleApartAndFetchHistory(t *testing.T) {
	for name, scheduled := range map[string]bool{"docket.yml": false, "docket-schedule.yml": true} {
		workflow := read[workflowFile](t, "internal/cli/workflows/"+name)
		_, onSchedule := workflow.On["schedule"]
		_, onIssues := workflow.On["issues"]
		if onSchedule != scheduled || onIssues == scheduled {
			t.Errorf("%s has the wrong triggers: GitHub would switch the bot off with the schedule", name)
		}
		for id, job := range workflow.Jobs {
			if job.Steps[0].With["fetch-depth"] != "0" {
				t.Errorf("%s: the job %s has no history", name, id)
			}
		}
	}
}

func TestAFailedSyncLosesNeitherCache(t *testing.T) {
	steps := read[actionFile](t, "action.yml").Runs.Steps
	saves := func(folder string) int {
		return slices.IndexFunc(steps, func(s step) bool {
			return strings.HasPrefix(s.Uses, "actions/cache/save") && strings.HasSuffix(s.With["path"], folder)
		})
	}
	sync := slices.IndexFunc(steps, func(s step) bool { return strings.Contains(s.Run, "sync --redact --max-time") })
	binary, mirror := saves("/bin"), saves("/cache")
	if binary < 0 || binary > sync || mirror < sync || !strings.HasPrefix(steps[mirror].If, "always()") {
		t.Errorf("step %d saves the binary, %d syncs and %d saves the mirror, which it must always do", binary, sync, mirror)
	}
}

// TestTheActionsKeyFollowsItsSource runs the Action's first step wherever its folder may be.
func TestTheActionsKeyFollowsItsSource(t *testing.T) {
	action := read[actionFile](t, "action.yml")
	key := func(setUp string) string {
		script := "mkdir -p tools/docket; echo one >tools/docket/main.go; " + setUp + "; cd tools/docket\n" + action.Runs.Steps[0].Run
		output := filepath.Join(t.TempDir(), "output")
		cmd := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
		cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "COMMAND=bot", "GITHUB_OUTPUT="+output)
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("after %q: %v: %s", setUp, err, said)
		}
		written, _ := os.ReadFile(output)
		return string(written)
	}
	downloaded, copied, submodule := key("true"), key("git init -q"), key("git init -q; git init -q tools/docket")
	if !strings.HasPrefix(downloaded, "key=docket-bin-") || copied != downloaded || submodule != downloaded {
		t.Errorf("one source has the keys %q, %q and %q", downloaded, copied, submodule)
	}
	if key("echo two >tools/docket/main.go") == downloaded {
		t.Error("an edit left the key as it was")
	}
}
