package suspect

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"
)

func TestAnotherCommitReadsOnlyWhatChanged(t *testing.T) {
	tree := kiln(t)
	tree.commit("ada", "Start", "relay/relay.go", "sensor/probe.go")
	old := tree.open(t).Snapshot
	tree.read = nil

	delete(tree.files, "relay/duty.go")
	tree.files["cone.go"] = "func Cone() {}"
	tree.files["sensor/probe.go"] += "func Smooth() {}"
	tree.commit("ada", "Smooth", "sensor/probe.go")
	moved := tree.update(t, old)
	slices.Sort(tree.read)
	if want := []string{"Smooth", "cone.go", "sensor/probe.go"}; !slices.Equal(tree.read, want) {
		t.Errorf("read %q, want %q", tree.read, want)
	}
	if !reflect.DeepEqual(moved.Snapshot, tree.open(t).Snapshot) {
		t.Error("the updated index differs from a new one")
	}
}

func TestUnfinishedBuildFails(t *testing.T) {
	tree := kiln(t)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Build(ctx, tree, &Snapshot{}, func(int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gives %v", err)
	}
	tree.fail = errors.New("git died")
	if _, err := Build(t.Context(), tree, &Snapshot{}, nil); !errors.Is(err, tree.fail) {
		t.Errorf("a failed read gives %v", err)
	}
}
