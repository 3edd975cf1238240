package desk

import (
	"context"

	"github.com/docket/docket/internal/mirror"
	"github.com/docket/docket/specpack"
	"github.com/docket/docket/triage/conversation"
	"github.com/docket/docket/triage/redact"
	"github.com/docket/docket/triage/thread"
)

// setup is what is known about the repository at one moment. It is replaced whole, never changed.
type setup struct {
	name  string
	repo  thread.Repo
	facts *mirror.Facts
	trust conversation.Trust

	usedNeedsInfo string // the label that is used as a needs-info label, if that was learned

	pack        *specpack.Pack // the default one, for the queues alone, if packErr is set
	packErr     error
	packFetched bool // it is read from what the last sync fetched
}

func (d *Desk) current() *setup { return d.setup.Load() }

// reload takes the source's facts, and loads the pack that they imply.
func (d *Desk) reload(ctx context.Context) error {
	d.reloading.Lock() // or the slower of two would put older facts back
	defer d.reloading.Unlock()
	info, facts := d.source.Info(), d.source.Facts()
	s := &setup{
		name: info.Name, repo: info.Repo, facts: facts,
		trust:       conversation.Trust{Bot: d.opts.Env.Bot, Viewer: facts.Viewer},
		packFetched: !info.Local && info.Checkout == "" && d.opts.Env.SpecDir == "",
	}
	learned, err := d.mirror.Memo(ctx, needsInfoMemo)
	if err != nil {
		return err
	}
	s.usedNeedsInfo = string(learned)
	s.packErr = d.WithPackSources(ctx, func(sources specpack.Sources) (err error) {
		sources.NeedsInfo, sources.Project = s.usedNeedsInfo, s.repo.String()
		s.pack, err = specpack.Load(sources)
		return err
	})
	if s.packErr != nil {
		s.pack, err = specpack.Load(specpack.Sources{Labels: facts.Labels})
	}
	if err == nil {
		d.setup.Store(s)
	}
	return err
}

// ready returns a setup that a draft can be made from: the repository's labels
// and pack are known, or there is an error.
func (d *Desk) ready(ctx context.Context) (*setup, error) {
	if s := d.current(); !s.facts.Known() || s.packErr != nil {
		if err := d.Sync(ctx, RepoFacts); err != nil {
			return nil, err
		}
	}
	s := d.current()
	return s, s.packErr
}

// Pack returns the pack in force.
func (d *Desk) Pack() *specpack.Pack { return d.current().pack }

// FetchesPack reports whether the pack comes from GitHub, and not from a folder.
func (d *Desk) FetchesPack() bool { return d.current().packFetched }

// Repo returns the repository, which is zero for fixtures that name none.
func (d *Desk) Repo() thread.Repo { return d.current().repo }

// Facts returns what is known of the repository: its Labels, the people who
// are Assignable, its Milestones and Types, and more. It does no I/O.
func (d *Desk) Facts() mirror.Facts { return *d.current().facts }

func (s *setup) redactor() redact.Redactor { return redact.Redactor{Extra: s.pack.Secrets} }
