package conversation

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/markdown"
)

const (
	markerOpen    = "<!-- SUPPORT_BOT_STATE:"
	markerClose   = "-->"
	markerVersion = "1.0"
	// maxMarker bounds a marker's payload, before and after decompression.
	maxMarker = 32 << 10
)

// Marker is the state that ends each comment docket posts. Comments outlive
// releases, so keys may be added but never change their meaning.
type Marker struct {
	Version     string        `json:"version"`
	Round       int           `json:"round"`
	Category    string        `json:"category"`
	Score       int           `json:"completeness"`
	Post        string        `json:"post"`
	Decision    card.Decision `json:"decision"`
	Participant string        `json:"participant"`
	Turn        *int64        `json:"turn"` // nil answers all that came before
	Digest      uint32        `json:"digest,omitempty"`
	Asked       []string      `json:"asked,omitempty"`
	Waived      []string      `json:"waived,omitempty"`
	Strike      bool          `json:"strike,omitempty"`
	Unsure      bool          `json:"unsure,omitempty"` // of the category
	Purpose     card.Purpose  `json:"purpose,omitempty"`
	Question    bool          `json:"question,omitempty"` // a maintainer's own words wait for an answer
}

// PostID names the post that answers a card's turn. Whoever answers that turn
// computes the same id, which is how a second answer is recognised. A comment
// that answers no turn is told apart by its text.
func PostID(repo string, c card.Card, body string) string {
	if c.Decision.Proposes() {
		body = ""
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d\x00%s\x00%d\x00%s",
		strings.ToLower(repo), c.Number, strings.ToLower(c.Turn.Participant), c.Turn.Comment, body))
	return hex.EncodeToString(sum[:8])
}

// MarkerOf returns the marker for a card's own draft, unedited.
func MarkerOf(c card.Card, postID string) Marker {
	m := Marker{
		Version: markerVersion, Round: c.Round, Category: c.Category, Score: c.Completeness.Score,
		Post: postID, Decision: c.Decision, Participant: c.Turn.Participant, Turn: &c.Turn.Comment,
		Digest: c.Turn.Digest, Asked: c.Turn.Asked, Waived: c.Turn.Waived, Strike: c.Turn.Strike, Unsure: !c.CategorySure,
	}
	if c.Draft != nil {
		m.Purpose = c.Draft.Purpose
	}
	return m
}

// AppendTo returns body as it is posted: with the marker on a last line.
func (m Marker) AppendTo(body string) string {
	// Marshal cannot fail on these types, and it escapes any ">" that would end the comment early.
	payload, _ := json.Marshal(m)
	body = strings.TrimRight(body, " \t\n")
	closer := markdown.Closer(body)
	if closer != "" {
		body += "\n" + closer // or the marker would be swallowed, and the turn answered again
	}
	return fmt.Sprintf("%s\n\n%s %s %s", body, markerOpen, payload, markerClose)
}

// CutMarker splits a comment into its text and its marker. It does not ask who wrote it.
func CutMarker(comment string) (text string, m Marker, ok bool) {
	text, payload, ok := trailer(comment, markerOpen)
	if !ok || strings.Contains(payload, "\n") || json.Unmarshal([]byte(payload), &m) != nil ||
		!strings.HasPrefix(m.Version, "1.") || m.Round < 0 {
		return comment, Marker{}, false
	}
	return text, m, true
}

// trailer returns the inside of an HTML comment that starts a line with open
// and ends the text, outside any code block.
func trailer(comment, open string) (text, payload string, ok bool) {
	rest, closed := strings.CutSuffix(strings.TrimRight(comment, " \t\r\n"), markerClose)
	at := strings.LastIndex(rest, open)
	if !closed || at < 0 || (at > 0 && rest[at-1] != '\n') {
		return "", "", false
	}
	text, payload = rest[:at], strings.TrimSpace(rest[at+len(open):])
	if len(payload) > maxMarker || strings.Contains(payload, markerClose) || markdown.Closer(text) != "" {
		return "", "", false
	}
	return strings.TrimRight(text, " \t\r\n"), payload, true
}
