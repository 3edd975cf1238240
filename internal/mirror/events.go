package mirror

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/docket/docket/ghclient"
	"github.com/docket/docket/triage/thread"
)

// maxEventPages bounds one walk of the repository's events. Older ones come with an issue's timeline.
const maxEventPages = 10

// eventWalk follows the repository's list of events, which has the newest first.
type eventWalk struct {
	Due   bool            // issues have changed since the last walk began
	Ended bool            // some walk has
	At    ghclient.Cursor // empty between walks
	Pages int             // read in this walk
	Until time.Time       // where this walk meets the last one
	Mark  time.Time       // the latest event seen
}

// wanted reports whether a sync should read events. A list needs them, to tell a bot's labels from a person's.
func (w eventWalk) wanted(sc Scope) bool {
	return (w.Due || w.At != "") && !sc.quick
}

func (s *Syncer) walkEvents(ctx context.Context, st state) error {
	w := st.Events
	first := w.At == ""
	if first {
		w = eventWalk{At: ghclient.AllEvents, Until: w.Mark.Add(-overlap), Mark: w.Mark}
	}
	asked := time.Now()
	page, err := s.client.ListEvents(ctx, w.At)
	if err != nil && !tooDeep(err) && !notOffered(err) {
		return err
	}
	w.At, w.Pages = page.Next, w.Pages+1
	if w.Pages == maxEventPages || page.Oldest.Before(w.Until) {
		w.At = ""
	}
	if page.Newest.After(w.Mark) {
		w.Mark = page.Newest
	}
	return s.store(ctx, asked, PhaseChanges, func(t *txn) error {
		for number, events := range page.Events {
			if err := t.addEvents(number, filtered(s, events...)); err != nil {
				return err
			}
		}
		return nil
	}, func(now *state) {
		w.Due, w.Ended = now.Events.Due && !first, now.Events.Ended || w.At == ""
		now.Events = w
	})
}

// addEvents stores those of an issue's events that it does not have yet.
func (t *txn) addEvents(number int, events []thread.Event) error {
	var data []byte
	if err := t.get([]any{&data}, "SELECT events FROM timelines WHERE number = ?", number); err != nil || len(events) == 0 {
		return err
	}
	held, err := decodeEvents(data)
	if err != nil {
		return err
	}
	events = slices.DeleteFunc(events, func(e thread.Event) bool {
		return slices.ContainsFunc(held, func(h thread.Event) bool {
			return h.Kind == e.Kind && h.At.Equal(e.At) && h.Name == e.Name && h.Commit == e.Commit
		})
	})
	held = append(held, events...)
	slices.SortStableFunc(held, func(a, b thread.Event) int { return a.At.Compare(b.At) })
	return t.setEvents(number, held)
}

// setEvents makes events the whole list of an issue's.
func (t *txn) setEvents(number int, events []thread.Event) error {
	data, err := json.Marshal(events)
	if err != nil {
		return err
	}
	changed, err := t.change(`INSERT INTO timelines (number, events) SELECT number, ?2 FROM issues WHERE number = ?1
		ON CONFLICT DO UPDATE SET events = ?2 WHERE events <> ?2`, number, data)
	if err != nil || !changed {
		return err
	}
	return t.markChanged(number)
}

func decodeEvents(data []byte) (events []thread.Event, err error) {
	if len(data) > 0 && json.Unmarshal(data, &events) != nil {
		return nil, errGarbled
	}
	return events, nil
}
