package desk

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strconv"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/internal/queue"
	"github.com/docket/docket/internal/source"
	"github.com/docket/docket/triage/thread"
	"github.com/docket/docket/triage/turn"
)

// standings returns the standing of each summary's issue, where it is needed. It reads only the
// threads that have changed since the last call, by any process.
func (l lister) standings(ctx context.Context, summaries []mirror.Summary) ([]queue.Standing, error) {
	var (
		d, placer = l.desk, l.placer
		roles     = d.source.Roles()
		rules     = fmt.Append(nil, turn.Version, buildStamp(), placer.Pack.Hash, placer.Trust, placer.Teams)
		standings = make([]queue.Standing, len(summaries))
		position  = map[int]int{} // of each stale one, by number
		stale     []int
	)
	for i, s := range summaries {
		needed := l.readsClosed || !s.Closed || s.Replies > 0 && !s.UpdatedAt.Before(l.closedSince())
		if needed && (s.Derived.Key != standingKey(rules, s, roles) || json.Unmarshal(s.Derived.Data, &standings[i]) != nil) {
			position[s.Number], stale = i, append(stale, s.Number)
		}
	}
	if len(stale) == 0 {
		return standings, nil
	}
	err := eachMirrored(ctx, d.mirror, stale, func(t thread.Thread) { standings[position[t.Number]] = placer.Standing(roles.Thread(t)) })
	if err != nil {
		return nil, err
	}
	derived := make(map[int]mirror.Derived, len(stale))
	for number, i := range position {
		data, _ := json.Marshal(standings[i]) // it cannot fail on these types
		derived[number] = mirror.Derived{Key: standingKey(rules, summaries[i], roles), Data: data}
	}
	_ = d.mirror.SetDerived(ctx, mirror.Standings, derived) // at worst they are read again
	return standings, nil
}

// standingKey changes with the rules, the thread, and who in it is a maintainer.
func standingKey(rules []byte, s mirror.Summary, roles source.Roles) int64 {
	key := binary.AppendVarint(make([]byte, 0, 64), s.Revision)
	key = strconv.AppendBool(key, roles.Author(s.Author).Maintainer)
	for _, a := range s.Commenters {
		key = strconv.AppendBool(key, roles.Author(a).Maintainer)
	}
	hash := fnv.New64a()
	hash.Write(rules)
	hash.Write(key)
	return int64(hash.Sum64())
}
