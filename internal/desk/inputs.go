package desk

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/store"
	"github.com/docket/docket/triage"
)

// buildStamp keeps one build of docket from using what another's rules worked out.
var buildStamp = sync.OnceValue(func() string {
	path, _ := os.Executable() // without it, the next call fails
	file, err := os.Stat(path)
	if err != nil {
		return fmt.Sprint("process ", os.Getpid())
	}
	return fmt.Sprint(file.Size(), file.ModTime().UnixNano())
})

// inputs is a digest of all that the rules read, whichever issue they run on. Every
// issue bears on every other, so any change in the mirror makes a new one. It is
// nil when results are not to be kept.
type inputs []byte

// inputsOf returns nil while the index of issues is behind the mirror, or if anything cannot be read.
func (e *evidence) inputsOf(ctx context.Context, p triage.Pipeline) inputs {
	d := e.desk
	revision, revisionErr := d.mirror.Revision(ctx)
	memos, memosErr := d.mirror.MemoCount(ctx) // they say which release holds a fix
	learned := e.learner.learned()
	learnedAt := learned.Revision()
	if e.issues.Revision() != revision || learned.Model() != p.Learned {
		return nil
	}
	all := []any{buildStamp(), revision, learnedAt, memos, d.source.Roles(), d.current().facts.Complete}
	code := e.code.Load()
	if p.Code != nil && code != nil {
		all = append(all, code.index.ID, p.Code.Tags(ctx))
	}
	p.History, p.Learned, p.Threads, p.Code = nil, nil, nil, nil // the above stand for these
	hash := sha256.New()
	if cmp.Or(revisionErr, memosErr, json.NewEncoder(hash).Encode(append(all, p))) != nil {
		return nil
	}
	return hash.Sum(nil)
}

// key adds what the user has said about one issue. It is 0 for nil inputs.
func (in inputs) key(note store.Note) int64 {
	if in == nil {
		return 0
	}
	said, _ := json.Marshal([]any{[]byte(in), note.Choice, note.Local}) // it cannot fail on these types
	sum := sha256.Sum256(said)
	return int64(binary.BigEndian.Uint64(sum[:]) | 1)
}

// madeFrom returns the draft that an earlier batch made from the same inputs, if nobody has touched it since.
func (r runner) madeFrom(ctx context.Context, in inputs, number int) (Draft, bool) {
	note, noteErr := r.desk.store.Note(ctx, number)
	made, err := r.desk.store.Draft(ctx, number)
	if errors.Is(err, store.ErrNotFound) {
		idle, _ := r.desk.mirror.Derived(ctx, mirror.IdleCards, []int{number}) // without it, the rules run again
		err = json.Unmarshal(idle[number].Data, &made)
	}
	return made, cmp.Or(noteErr, err) == nil && !made.Edited && !made.Single && made.Inputs == in.key(note)
}

// keepIdleCards puts the reusable results that leave no saved draft in the mirror.
func (r runner) keepIdleCards(ctx context.Context, results []store.Result) {
	idle := map[int]mirror.Derived{}
	for _, result := range results {
		made := result.Draft
		if made != nil && made.Inputs != 0 && made.Card.Draft == nil {
			data, _ := json.Marshal(made) // it cannot fail on this type
			idle[made.Card.Number] = mirror.Derived{Key: made.Inputs, Data: data}
		}
	}
	if len(idle) > 0 {
		_ = r.desk.mirror.SetDerived(ctx, mirror.IdleCards, idle) // at worst the rules run again
	}
}
