-- The tables hold words that are folded already, and no text. A rowid is an issue's number.

CREATE VIRTUAL TABLE titles USING fts5(title, content='', contentless_delete=1, tokenize="ascii tokenchars '+#'");
-- Too many words start with one or two letters to be merged at each key press.
CREATE VIRTUAL TABLE threads USING fts5(title, body, comments, prefix='1 2', content='', contentless_delete=1, tokenize="ascii tokenchars '+#'");

-- A first build is much quicker in a few large segments.
INSERT INTO threads (threads, rank) VALUES ('hashsize', 33554432);

-- One row: the mirror's revision at the last update.
CREATE TABLE revision (current INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
