package fakegithub

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/docket/docket/internal/rest"
	"github.com/docket/docket/triage/thread"
)

const archivePath = "/archive.tar.gz"

// object is a JSON object of which only this package's routes know the shape.
type object map[string]any

func isApp(login string) bool { return strings.HasSuffix(login, "[bot]") }

func (s *Server) role(login string) string { return cmp.Or(s.seed.Roles[login], "read") }

func (s *Server) assignable(login string) bool { return s.role(login) != "read" }

func (s *Server) mayTriage(login string) bool { return isApp(login) || s.assignable(login) }

func (s api) viewer(c *call) (int, any) {
	switch {
	case c.login == "":
		return refuse(http.StatusUnauthorized)
	case isApp(c.login):
		return http.StatusForbidden, message{"Resource not accessible by integration"}
	}
	return http.StatusOK, rest.User{Login: c.login}
}

func (s api) teams(c *call) (int, any) {
	status, refusal := s.viewer(c)
	if status != http.StatusOK {
		return status, refusal
	}
	return paged(c, s.seed.Teams, func(slug string) object {
		return object{"slug": slug, "organization": object{"login": s.seed.Repo.Owner}}
	}, nil)
}

func (s api) repository(c *call) (int, any) {
	return http.StatusOK, object{
		"id": s.id, "full_name": s.seed.Repo.String(), "private": s.seed.Private, "default_branch": "main",
		"permissions":       object{"pull": true, "triage": s.assignable(c.login)},
		"open_issues_count": len(s.newestIssues(func(th *thread.Thread) bool { return !th.Closed })),
	}
}

func (s api) labels(c *call) (int, any) {
	return paged(c, s.seed.Labels, func(name string) rest.Label {
		return rest.FromLabel(thread.Label{Name: name, Archived: thread.Has(s.seed.Archived, name)})
	}, nil)
}

func (s api) milestones(c *call) (int, any) {
	return paged(c, s.seed.Milestones, func(title string) object {
		return object{"number": slices.Index(s.seed.Milestones, title) + 1, "title": title, "state": "open"}
	}, nil)
}

func (s api) issueTypes(*call) (int, any) {
	types := each(s.seed.Types, func(name string) object { return object{"name": name, "is_enabled": true} })
	return http.StatusOK, append(types, object{"name": "Switched off", "is_enabled": false})
}

func (s api) assignees(c *call) (int, any) {
	logins := slices.DeleteFunc(slices.Sorted(maps.Keys(s.seed.Roles)), func(login string) bool { return !s.assignable(login) })
	return paged(c, logins, func(login string) rest.User { return rest.User{Login: login} }, nil)
}

func (s api) assignee(c *call) (int, any) {
	if !s.assignable(c.PathValue("login")) {
		return refuse(http.StatusNotFound)
	}
	return http.StatusNoContent, nil
}

func (s api) permission(c *call) (int, any) {
	if !s.mayTriage(c.login) {
		return refuse(http.StatusForbidden)
	}
	role := s.role(c.PathValue("login"))
	return http.StatusOK, object{"role_name": role, "permission": strings.Replace(role, "triage", "read", 1)}
}

func mergeCommit(pull int) string { return fmt.Sprintf("%040d", pull) }

func (s api) pull(c *call) (int, any) {
	i := slices.IndexFunc(s.seed.Pulls, func(p Pull) bool { return p.Number == c.number() })
	switch {
	case i < 0:
		return refuse(http.StatusNotFound)
	case path.Base(c.URL.Path) == "files":
		return paged(c, s.seed.Pulls[i].Files, func(name string) object { return object{"filename": name, "status": "modified"} }, nil)
	}
	return http.StatusOK, object{
		"base": object{"sha": s.seed.Pulls[i].Base}, "merged": s.seed.Pulls[i].merged(), "merge_commit_sha": mergeCommit(c.number()),
	}
}

func (s api) onCode(h route) route {
	return func(c *call) (int, any) {
		if s.seed.Code == nil {
			return http.StatusConflict, message{"Git Repository is empty."}
		}
		return h(c)
	}
}

// objectID stands in for git's: it changes with anything at or under name.
func (s *Server) objectID(name string) string {
	hash := sha256.New()
	_ = fs.WalkDir(s.seed.Code, name, func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(s.seed.Code, name) // a folder has none
		fmt.Fprintf(hash, "%q%q", name, data)
		return err
	})
	return fmt.Sprintf("%.20x", hash.Sum(nil))
}

// head resolves a ref. There is one commit, on the branch main.
func (s api) head(c *call) (int, any) {
	commit := s.objectID(".")
	ref := c.PathValue("ref")
	if ref != "HEAD" && ref != "main" && !strings.HasPrefix(commit, ref) {
		return http.StatusUnprocessableEntity, message{"No commit found for SHA: " + ref}
	}
	if !strings.HasSuffix(c.Header.Get("Accept"), ".sha") {
		return http.StatusOK, object{"sha": commit, "parents": []object{}}
	}
	return http.StatusOK, []byte(commit)
}

// commits has one commit, which added every file.
func (s api) commits(*call) (int, any) {
	return http.StatusOK, []object{{
		"sha": s.objectID("."), "author": rest.User{Login: Login},
		"commit": object{"message": "Add the code\n\nAll of it.", "author": object{"date": "2026-01-02T03:04:05Z"}},
	}}
}

// contents lists a folder, or sends a file raw.
func (s api) contents(c *call) (int, any) {
	name := cmp.Or(c.PathValue("path"), ".")
	if data, err := fs.ReadFile(s.seed.Code, name); err == nil {
		return http.StatusOK, data
	}
	entries, err := fs.ReadDir(s.seed.Code, name)
	if err != nil {
		return refuse(http.StatusNotFound)
	}
	return http.StatusOK, each(entries, func(e fs.DirEntry) object {
		kinds := map[fs.FileMode]string{0: "file", fs.ModeDir: "dir", fs.ModeSymlink: "symlink"}
		return object{"path": path.Join(name, e.Name()), "type": kinds[e.Type()], "sha": s.objectID(path.Join(name, e.Name()))}
	})
}

func (s api) tarball(c *call) (int, any) {
	c.header.Set("Location", cmp.Or(s.downloads, "http://"+c.Host)+archivePath)
	return http.StatusFound, nil
}

// archive puts the code under one folder, as GitHub does.
func (s api) archive(*call) (int, any) {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	files := tar.NewWriter(zipped)
	err := fs.WalkDir(s.seed.Code, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || !e.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(s.seed.Code, name)
		if err == nil {
			err = files.WriteHeader(&tar.Header{Name: "code/" + name, Mode: 0o644, Size: int64(len(data))})
		}
		if err == nil {
			_, err = files.Write(data)
		}
		return err
	})
	if err := cmp.Or(err, files.Close(), zipped.Close()); err != nil {
		return http.StatusInternalServerError, message{err.Error()}
	}
	return http.StatusOK, out.Bytes()
}
