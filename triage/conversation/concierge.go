package conversation

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/thread"
)

// concierge is the state that the two generations of the Support Concierge
// Action left in their comments. docket reads it and never writes it.
type concierge struct {
	conciergeUser
	Category          string
	CompletenessScore int
	IsActionable      bool
	IssueAuthor       string
	UserConversations map[string]conciergeUser
}

type conciergeUser struct {
	LoopCount           int
	AskedFields         []string
	IsFinalized         bool
	IsExhausted         bool
	OffTopicStrikeCount int
	IsOffTopicBlocked   bool
	DiagnoseResetCount  int
}

func cutConciergeMarker(comment string) (text string, state concierge, ok bool) {
	for _, open := range []string{"<!-- supportbot_state:", "<!-- supportbot-state"} {
		if text, payload, found := trailer(comment, open); found {
			data, err := inflate(payload)
			if err == nil && bytes.HasPrefix(data, []byte("{")) && json.Unmarshal(data, &state) == nil {
				return text, state, true
			}
		}
	}
	return comment, concierge{}, false
}

// inflate stops at maxMarker, which leaves an oversized payload as broken JSON.
func inflate(payload string) ([]byte, error) {
	encoded, compressed := strings.CutPrefix(payload, "compressed:")
	if !compressed {
		return []byte(payload), nil
	}
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, maxMarker))
}

// adopt takes over a conversation from where the Action's comment left it.
func (s *State) adopt(c thread.Comment, text string, old concierge) {
	s.record(c, text, old.Category, old.CompletenessScore)
	users := old.UserConversations
	if len(users) == 0 {
		users = map[string]conciergeUser{cmp.Or(old.IssueAuthor, s.issue.Author.Login): old.conciergeUser}
	}
	for _, login := range slices.Sorted(maps.Keys(users)) {
		user, p := users[login], s.named(login)
		if p == nil {
			continue
		}
		p.answer(c.ID, c.ID)
		p.Rounds, p.asked = min(max(user.LoopCount, 0), MaxRounds), s.knownFields(user.AskedFields)
		p.strikes, p.restarted = user.OffTopicStrikeCount, p.restarted || user.DiagnoseResetCount > 0
		finalized := user.IsFinalized || old.IsFinalized
		switch {
		case p.stage == stopped:
		case user.IsOffTopicBlocked || p.strikes >= maxStrikes:
			p.stage = blocked
		case finalized && old.IsActionable:
			p.stage = briefed
		case user.IsExhausted || (finalized && p.Rounds == MaxRounds):
			p.stage, s.escalated = escalated, true
		case finalized:
			p.stage = finished
		default:
			p.stage, p.last, p.prompt = open, card.Ask, text
		}
	}
}
