package thread

import "slices"

// MapText returns a copy in which f has replaced each text that people wrote.
func (t Thread) MapText(f func(string) string) Thread {
	t.Issue = t.Issue.MapText(f)
	t.Comments = MapTexts(t.Comments, f)
	t.Events = MapTexts(t.Events, f)
	t.Pulls = MapTexts(t.Pulls, f)
	return t
}

// MapTexts calls MapText on each item of a copy of the list.
func MapTexts[T interface{ MapText(func(string) string) T }](items []T, f func(string) string) []T {
	items = slices.Clone(items)
	for i, item := range items {
		items[i] = item.MapText(f)
	}
	return items
}

// MapText returns the issue with its title and body replaced by f.
func (i Issue) MapText(f func(string) string) Issue {
	i.Title, i.Body = f(i.Title), f(i.Body)
	return i
}

// MapText returns the comment with its body replaced by f.
func (c Comment) MapText(f func(string) string) Comment {
	c.Body = f(c.Body)
	return c
}

// MapText returns the pull request with its title and body replaced by f.
func (p Pull) MapText(f func(string) string) Pull {
	p.Title, p.Body = f(p.Title), f(p.Body)
	return p
}

// MapText returns the event with the titles of a renaming replaced by f.
func (e Event) MapText(f func(string) string) Event {
	if e.Kind == Renamed {
		e.Name, e.Was = f(e.Name), f(e.Was)
	}
	return e
}
