package mirror

import "github.com/docket/docket/triage/thread"

// filtered returns items with the syncer's filter applied to their text.
func filtered[T interface{ MapText(func(string) string) T }](s *Syncer, items ...T) []T {
	if s.Filter == nil {
		return items
	}
	return thread.MapTexts(items, s.Filter)
}
