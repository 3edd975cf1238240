package history

import "sync"

// ModelStore keeps learned models for the next process, the latest of each name.
// A model is passed as a pointer, and holds no maps, pointers or interfaces.
type ModelStore interface {
	// Load reports whether the model of this name was saved with this key.
	Load(name, key string, model any) bool
	Save(name, key string, model any)
}

// learned is the model of one name that was last asked for.
type learned[M any] struct {
	mu    sync.Mutex
	key   string
	model M
}

// Learned returns what train gives, which must depend on nothing but what the
// key stands for. The index remembers the last model of each name, and with keep
// it stores the model too. A name always goes with one type of model.
func Learned[M any](ix *Index, name, key string, keep bool, train func() M) M {
	held, _ := ix.models.LoadOrStore(name, &learned[M]{})
	last := held.(*learned[M])
	last.mu.Lock()
	defer last.mu.Unlock()
	if last.key == key {
		return last.model
	}
	last.key = key
	keep = keep && ix.store != nil
	if keep && ix.store.Load(name, key, &last.model) {
		return last.model
	}
	last.model = train()
	if keep {
		ix.store.Save(name, key, &last.model)
	}
	return last.model
}
