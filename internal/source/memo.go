package source

import (
	"context"
	"encoding/json"

	"github.com/docket/docket/internal/mirror"
)

// remembered returns the answer that the mirror keeps under a key, or else asks and keeps it.
func remembered[T any](ctx context.Context, m *mirror.Mirror, key string, ask func() (T, error)) (T, error) {
	if answer, held := recall[T](ctx, m, key); held {
		return answer, nil
	}
	answer, err := ask()
	if err != nil {
		return answer, err
	}
	return answer, remember(ctx, m, key, answer)
}

func recall[T any](ctx context.Context, m *mirror.Mirror, key string) (answer T, held bool) {
	memo, err := m.Memo(ctx, key)
	held = err == nil && json.Unmarshal(memo, &answer) == nil
	return answer, held
}

func remember[T any](ctx context.Context, m *mirror.Mirror, key string, answer T) error {
	memo, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	return m.SetMemo(ctx, key, memo)
}
