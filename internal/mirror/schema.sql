-- Times are Unix microseconds. Lists are joined by U+001F.

-- One row. Revisions start at the clock, so a rebuilt mirror repeats none.
CREATE TABLE revision (
    first   INTEGER NOT NULL,
    current INTEGER NOT NULL
);

CREATE TABLE issues (
    number     INTEGER PRIMARY KEY,
    id         INTEGER NOT NULL,
    title      TEXT    NOT NULL,
    author     TEXT    NOT NULL,
    closed     INTEGER NOT NULL,
    reason     TEXT    NOT NULL,
    locked     INTEGER NOT NULL,
    labels     TEXT    NOT NULL,
    assignees  TEXT    NOT NULL,
    type       TEXT    NOT NULL,
    replies    INTEGER NOT NULL,
    reactions  INTEGER NOT NULL,
    url        TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    closed_at  INTEGER NOT NULL,
    milestone  TEXT    NOT NULL,
    closed_by  TEXT    NOT NULL,
    locked_for TEXT    NOT NULL,
    reopened   INTEGER NOT NULL,

    digest     BLOB    NOT NULL, -- of all the above and the body
    read_at    INTEGER NOT NULL, -- by our clock: orders copies made within one of GitHub's seconds
    revision   INTEGER NOT NULL,

    -- Derived from its comments.
    commenters TEXT    NOT NULL DEFAULT '',
    held       INTEGER NOT NULL DEFAULT 0, -- how many are stored
    unlisted   INTEGER NOT NULL DEFAULT 0, -- how many GitHub counts but does not list, such as spam
    doubted    INTEGER NOT NULL DEFAULT 0, -- an edit may have been missed
    whole      INTEGER AS (replies = held + unlisted AND NOT doubted)
);
CREATE INDEX issues_by_activity ON issues (closed, updated_at);
CREATE INDEX issues_by_login ON issues (substr(author, 2));
CREATE INDEX issues_by_revision ON issues (revision);
CREATE INDEX issues_lacking_comments ON issues (updated_at) WHERE NOT whole;

-- Apart from issues, so that listing reads few pages.
CREATE TABLE bodies (
    number INTEGER PRIMARY KEY,
    body   TEXT NOT NULL
);

CREATE TABLE comments (
    issue      INTEGER NOT NULL,
    id         INTEGER NOT NULL,
    author     TEXT    NOT NULL,
    hidden     TEXT    NOT NULL, -- the moderators' reason
    url        TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    body       TEXT    NOT NULL,
    PRIMARY KEY (issue, id)
);

-- An issue's events as one JSON list, since they are only ever read together.
CREATE TABLE timelines (
    number   INTEGER PRIMARY KEY,
    events   BLOB NOT NULL,
    read_for INTEGER -- the issue's updated_at when its whole timeline was last read
);

CREATE TABLE pulls (
    number       INTEGER PRIMARY KEY,
    title        TEXT    NOT NULL,
    author       TEXT    NOT NULL,
    labels       TEXT    NOT NULL,
    draft        INTEGER NOT NULL,
    closed       INTEGER NOT NULL,
    merge_commit TEXT    NOT NULL,
    url          TEXT    NOT NULL,
    created_at   INTEGER NOT NULL,
    updated_at   INTEGER NOT NULL,
    closed_at    INTEGER NOT NULL,
    merged_at    INTEGER NOT NULL,
    names        TEXT    NOT NULL, -- numbers, joined by commas
    closes       TEXT    NOT NULL,
    revision     INTEGER NOT NULL DEFAULT 0,
    body         TEXT    NOT NULL
);
CREATE INDEX pulls_by_revision ON pulls (revision);
CREATE INDEX pulls_by_login ON pulls (substr(author, 2));
CREATE INDEX reverts_by_title ON pulls (title) WHERE title GLOB 'Revert *';

-- Derived from pulls.names.
CREATE TABLE links (
    issue INTEGER NOT NULL,
    pull  INTEGER NOT NULL,
    PRIMARY KEY (issue, pull)
) WITHOUT ROWID;
CREATE INDEX links_by_pull ON links (pull);

-- See Derived.
CREATE TABLE standings (
    number INTEGER PRIMARY KEY,
    key    INTEGER NOT NULL,
    data   BLOB    NOT NULL
);
CREATE TABLE idle_cards (
    number INTEGER PRIMARY KEY,
    key    INTEGER NOT NULL,
    data   BLOB    NOT NULL
);
CREATE TABLE assessments (
    number INTEGER PRIMARY KEY,
    key    INTEGER NOT NULL,
    data   BLOB    NOT NULL
);

CREATE TABLE removed (
    number   INTEGER PRIMARY KEY,
    read_at  INTEGER NOT NULL,
    revision INTEGER NOT NULL
);

-- The open pull requests listed since the last sweep began. GitHub's count of open issues includes them.
CREATE TABLE open_pulls (number INTEGER PRIMARY KEY);

CREATE TABLE roles (
    login      TEXT PRIMARY KEY,
    maintainer INTEGER NOT NULL,
    read_at    INTEGER NOT NULL
);

CREATE TABLE memos (
    key   TEXT PRIMARY KEY,
    value BLOB
);
