package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/card"
	"github.com/docket/docket/triage/snip"
)

const (
	minCopies = 3 // on as many issues, for a reply to be a stock reply
	maxCopies = 9 // how many of the newest say how it goes now
	maxStock  = 2
	// minFit is the share of an issue's answered neighbours, by weight, that must have had the reply.
	// It is higher if only one of them did.
	minFit, minSoleFit = 0.1, 0.3
)

// StockReply is what maintainers have written nearly word for word, with what went with it.
type StockReply struct {
	specpack.Reply // its body is not redacted
	Move           Move
	Why            string
	Saved          bool    // the caller found it in the pack
	Fit            float64 // the share of the similar issues that had it
}

// StockReplies returns the stock replies that issues like this one were given, best first.
func (m *Model) StockReplies(q Question, similar Neighbours) (found []StockReply) {
	weights := similar.weights()
	known := m.replies.list[:countBefore(m.replies.list, horizon(q.Issue, q.Replay))]
	fits, nearest := map[int32]float64{}, map[int32]int32{} // by family
	givenTo := map[int32]int{}
	total := float64(remoteWeight)
	for _, r := range known {
		weight := weights.of(r.number)
		if weight == 0 {
			continue
		}
		if r.first {
			total += weight
		}
		fits[r.family] += weight
		givenTo[r.family]++
		if weight > weights.of(nearest[r.family]) {
			nearest[r.family] = r.number
		}
	}
	for _, family := range slices.Sorted(maps.Keys(fits)) {
		if fits[family] < minFit*total || givenTo[family] == 1 && fits[family] < minSoleFit*total {
			continue
		}
		copies := copiesIn(known, family, int32(q.Issue.Number))
		if len(copies) < minCopies {
			continue
		}
		if stock, ok := m.stockReply(copies[:min(len(copies), maxCopies)]); ok {
			stock.Labels = slices.DeleteFunc(stock.Labels, func(name string) bool { return !q.mayAdd(name) })
			stock.Fit = min(1, fits[family]/total)
			stock.Why = fmt.Sprintf("Maintainers wrote this on %s, such as #%d.", card.Count(len(copies), "issue"), nearest[family])
			found = append(found, stock)
		}
	}
	slices.SortStableFunc(found, func(a, b StockReply) int { return cmp.Compare(b.Fit, a.Fit) })
	return found[:min(len(found), maxStock)]
}

// copiesIn returns the positions of a family's replies, newest first, one for each issue but this one.
func copiesIn(known []reply, family, except int32) (copies []int) {
	seen := map[int32]bool{except: true}
	for i := len(known) - 1; i >= int(family); i-- {
		r := &known[i]
		if r.family == family && !seen[r.number] {
			seen[r.number] = true
			copies = append(copies, i)
		}
	}
	return copies
}

// stockReply makes one reply of its copies. It fails if what they share does not stand alone.
func (m *Model) stockReply(copies []int) (stock StockReply, ok bool) {
	var texts []string
	var made, closed []uint8
	var labels []labelID
	for _, i := range copies {
		r := m.replies.list[i]
		texts, made, closed = append(texts, string(m.replies.texts.At(i))), append(made, r.move), append(closed, r.closed)
		for _, id := range m.replies.labels.At(i) {
			// Of undated labels, a topic or a kind says what the issue was, not what the reply did.
			if r.dated || specpack.ReadLabel(m.labels[id].name).Role != specpack.KindLabel {
				labels = append(labels, id)
			}
		}
	}
	stock.Body = sharedText(texts)
	unaddressed := strings.NewReplacer(" @"+reporter, "", "@"+reporter, "").Replace(stock.Body)
	stock.Name = snip.Words(strings.TrimLeft(snip.Flat(unaddressed), ",: "), 40)
	move, _ := commonest(made)
	stock.Move = moves[move]

	usual := func(count int) bool { return count*3 >= len(copies)*2 }
	reason, _ := commonest(slices.DeleteFunc(slices.Clone(closed), func(c uint8) bool { return c == 0 }))
	if usual(len(closed) - count(closed, 0)) {
		stock.Close = specpack.CloseReason(closings[reason])
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(labels))) {
		if usual(count(labels, id)) {
			stock.Labels = append(stock.Labels, m.labels[id].name)
		}
	}
	return stock, stock.Body != ""
}

func count[T comparable](list []T, item T) (n int) {
	for _, other := range list {
		n += oneIf[int](other == item)
	}
	return n
}

// commonest returns the item that a list has most often, and of those the first.
func commonest[T comparable](list []T) (best T, most int) {
	for _, item := range list {
		n := count(list, item)
		if n > most {
			best, most = item, n
		}
	}
	return best, most
}

// sharedText returns the copy that loses least when what belonged to its own
// issue is taken out, or "" if each loses too much.
func sharedText(copies []string) (best string) {
	const minKept = 0.6
	inCopies := map[string]int{}
	for _, text := range copies {
		seen := map[string]bool{}
		for field := range strings.FieldsSeq(text) {
			word := strings.ToLower(bare(field))
			if !seen[word] {
				seen[word] = true
				inCopies[word]++
			}
		}
	}
	most := minKept
	for _, text := range copies {
		kept := withoutParticulars(text, func(field string) float64 {
			return float64(inCopies[strings.ToLower(bare(field))]-1) / float64(len(copies)-1)
		})
		share := float64(len(kept)) / float64(len(text))
		if share > most {
			best, most = kept, share
		}
	}
	return best
}

// withoutParticulars drops the sentences that belong to one issue. shared gives
// the share of the other copies that have a word.
func withoutParticulars(text string, shared func(field string) float64) string {
	var out strings.Builder
	for _, sentence := range sentences(text) {
		fields := strings.Fields(sentence)
		particular, own := false, 0
		for i, field := range fields {
			if strings.Contains(field, reporter) {
				continue
			}
			own += oneIf[int](shared(field) == 0)
			particular = particular || isName(field, i == 0) && shared(field) < 0.6
		}
		if !particular && own*4 <= len(fields) {
			out.WriteString(sentence)
		} else if trailing := sentence[len(strings.TrimRight(sentence, " \n")):]; strings.Contains(trailing, "\n") && !strings.HasSuffix(out.String(), "\n") {
			out.WriteString(trailing)
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(out.String(), " \n", "\n"))
}

// isName reports whether a word may name a person, an issue, a version, a place or some code.
func isName(field string, startsSentence bool) bool {
	word := bare(field)
	capital := !startsSentence && strings.IndexFunc(word, unicode.IsUpper) >= 0 && word != "I"
	return capital || strings.ContainsAny(field, "@#`") || strings.ContainsAny(word, "0123456789/._")
}

// sentences cuts a text after each sentence and line, but not within a block of code. The pieces add up to it.
func sentences(text string) (pieces []string) {
	start, fenced := 0, false
	for i := range len(text) {
		if strings.HasPrefix(text[i:], "```") && (i == 0 || text[i-1] == '\n') {
			fenced = !fenced
		}
		before := strings.TrimRight(text[start:i], " \n")
		afterGap := before != "" && len(before) < i-start && text[i] != ' ' && text[i] != '\n'
		ended := afterGap && (strings.ContainsAny(before[len(before)-1:], ".!?") || strings.Contains(text[start+len(before):i], "\n"))
		if ended && !fenced && !strings.HasPrefix(text[i:], "```") {
			pieces, start = append(pieces, text[start:i]), i
		}
	}
	return append(pieces, text[start:])
}
