package mirror

import (
	"encoding/json"

	"github.com/docket/docket/triage/thread"
)

// setEvents makes events the whole list of an issue's.
func (t *txn) setEvents(number int, events []thread.Event) error {
	data, err := json.Marshal(events)
	if err != nil {
		return err
	}
	changed, err := t.change(`INSERT INTO timelines SELECT number, ?2 FROM issues WHERE number = ?1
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
