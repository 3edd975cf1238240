package event

import "testing"

func TestAnEventNamesItsPeople(t *testing.T) {
	e, err := Parse("", `{"action": "created", "issue": {"number": 1, "user": {"login": "ann"}}, "comment": {"id": 2, "user": {"login": "bob"}}}`, "bot")
	if err != nil || len(e.People) != 2 || !e.People[0].Is("ann") || !e.People[1].Is("bob") {
		t.Errorf("got %+v, %v", e, err)
	}
}
