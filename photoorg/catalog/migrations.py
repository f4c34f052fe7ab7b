"""The catalog's format, as numbered steps. A released step is never edited: a change is a new step at the end.

"Format 1" is a catalog that has had only the first step. `rows.py` says what the columns of the main tables mean now.
The steps spell out numbers that have names elsewhere: `state < 2` is "not gone", `precision < 2` is "known to the day
or better", `version = 0` is `UNREAD`, and a statement's time of 1 is `NO_TIME`.
The column `events.written_title` is from format 1, and only the second step reads it. `trips.place` is
from format 1 too, and nothing reads it.
"""

_FIRST = """
-- What the user said. It cannot be rebuilt, and it always wins.
CREATE TABLE said (subject, id, field, key, value NOT NULL, PRIMARY KEY (subject, id, field, key)) WITHOUT ROWID;
CREATE INDEX said_by_field ON said (field);
CREATE TABLE corrections (id INTEGER PRIMARY KEY, name NOT NULL, changes NOT NULL, undone NOT NULL);

-- What files say, read again when they change. Statements name photos, and `files.photo` ties those to files.
CREATE TABLE directories (id INTEGER PRIMARY KEY, rev, path UNIQUE, device, inode, version, problem);
CREATE TABLE files (id INTEGER PRIMARY KEY, rev, directory, name, family, version, fingerprint, photo, state, facts,
    width, height, problem);
CREATE INDEX files_by_family ON files (directory, family);
CREATE INDEX files_by_fingerprint ON files (fingerprint);
CREATE INDEX files_by_photo ON files (photo);

-- What we inferred from those two. Rows are never deleted, so ids are never reused.
CREATE TABLE photos (id INTEGER PRIMARY KEY, rev, state, file, directory, fingerprint, flags, rating, turn, width,
    height, camera, clock, precision, time_source, stated_offset, floating, fix_lat, fix_lon, fix_source, pin, notes,
    problem, utc_offset, instant, lat, lon, place, event, embedded, paperwork, stack);
CREATE INDEX photos_by_rev ON photos (rev);
CREATE INDEX photos_by_clock ON photos (clock);
CREATE INDEX photos_by_event ON photos (event, instant);
CREATE INDEX photos_by_directory ON photos (directory, clock) WHERE state < 2 AND precision < 2;
CREATE INDEX photos_with_problems ON photos (id) WHERE problem != '';
CREATE INDEX photos_floating ON photos (clock) WHERE floating IS NOT NULL;
CREATE TABLE events (id INTEGER PRIMARY KEY, rev, size, start, end, instant, precision, lat, lon, place, directory,
    trip, at_home, label, confidence, cover, title, title_source, stray, written_title);
CREATE INDEX directories_by_inode ON directories (inode);
CREATE INDEX events_by_rev ON events (rev);
CREATE INDEX events_by_label ON events (label);
CREATE INDEX events_by_trip ON events (trip);
CREATE INDEX events_by_directory ON events (directory);
CREATE TABLE trips (id INTEGER PRIMARY KEY, rev, title, start, end, place, is_named);
CREATE INDEX trips_by_rev ON trips (rev);
CREATE TABLE areas (id INTEGER PRIMARY KEY, rev, town, county, region, country, country_code, aliases);
CREATE INDEX areas_by_name ON areas (town, county);
CREATE TABLE places (id INTEGER PRIMARY KEY, rev, name, kind, area, near, nearby, aliases);
CREATE INDEX places_by_name ON places (name, nearby);
CREATE INDEX places_by_rev ON places (rev);
CREATE TABLE tags (photo, kind, name, confidence, PRIMARY KEY (photo, kind, name)) WITHOUT ROWID;
CREATE INDEX tags_by_name ON tags (kind, name, confidence);
-- The word index (`words.py`).
CREATE TABLE documents (id INTEGER PRIMARY KEY, rev, mass, digest);
CREATE INDEX documents_by_rev ON documents (rev);
CREATE VIRTUAL TABLE words USING fts5 (own, label, title, place, kind, alias, nearby, file, camera, shown UNINDEXED,
    tokenize = "ascii tokenchars '|'", columnsize = 0);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);
-- The to-do list, and small values about the library as a whole.
CREATE TABLE todo (kind, id, rev, PRIMARY KEY (kind, id)) WITHOUT ROWID;
CREATE INDEX todo_by_rev ON todo (rev, kind);
CREATE TABLE meta (key PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('rev', 0), ('name', hex(randomblob(8)))
"""

_SECOND = """
-- When it was said. A statement that was taken back keeps its row and its time, with the value 'null'.
ALTER TABLE said ADD at DEFAULT 1;
ALTER TABLE corrections ADD trashed DEFAULT '[]';
ALTER TABLE corrections ADD made DEFAULT '[]';
-- The photo `new` was given the statements about `old`. Undoing a step up to `last_step` changes `new` too.
CREATE TABLE heirs (old, new, last_step);
CREATE INDEX heirs_by_step ON heirs (last_step);
-- Each file's signature, and its failures to be read.
ALTER TABLE files ADD sample;
ALTER TABLE files ADD picture_sample;
ALTER TABLE files ADD size;
ALTER TABLE files ADD mtime_ns;
ALTER TABLE files ADD digest DEFAULT '';
ALTER TABLE files ADD picture_digest DEFAULT '';
ALTER TABLE files ADD failures DEFAULT 0;
ALTER TABLE files ADD retry_at DEFAULT 0;
CREATE INDEX files_to_retry ON files (retry_at) WHERE retry_at > 0;
DROP INDEX files_by_fingerprint;
-- Format 1 kept what another catalog wrote in sidecars among a file's facts, under "own". It becomes statements.
CREATE TEMPORARY VIEW written AS
    SELECT photo, entry.key AS field, entry.value, entry.type FROM files, json_each(facts, '$.own') AS entry
    WHERE instr(facts, '"own"') AND state < 2
    AND json_extract(facts, '$.writer') IS NOT (SELECT value FROM meta WHERE key = 'name') || '/' || photo;
INSERT OR IGNORE INTO said
    SELECT 'photo', photo, field, name.key, name.type, 1 FROM written, json_each(written.value) AS name
    WHERE field IN ('scene', 'keyword', 'album') AND written.type = 'object' AND name.type IN ('true', 'false');
INSERT OR IGNORE INTO said
    SELECT 'photo', photo, field, '', iif(type = 'true', type, json_quote(value)), 1 FROM written
    WHERE field IN ('favourite', 'hidden', 'turn', 'place');
INSERT OR IGNORE INTO said SELECT 'photo', photo, 'position', '', '[]', 1 FROM written WHERE field = 'no_position';
-- So do the titles and labels that events got from sidecars. Those events' photos are pinned to them.
CREATE TEMPORARY TABLE of_events AS
    SELECT id, 'title' AS field, title AS value FROM events WHERE written_title != '' AND title = written_title
    UNION SELECT event, 'label', label FROM photos JOIN events ON events.id = event
    WHERE instr(notes, '"event_label"') AND json_extract(notes, '$.event_label') = label;
INSERT OR IGNORE INTO said SELECT 'event', id, field, '', json_quote(value), 1 FROM of_events;
INSERT OR IGNORE INTO said SELECT 'event', id, 'pinned', '', 'true', 1 FROM of_events;
INSERT OR IGNORE INTO said
    SELECT 'photo', id, 'event', '', CAST(event AS TEXT), 1 FROM photos
    WHERE state < 2 AND event IN (SELECT id FROM of_events);
UPDATE photos SET pin = event WHERE state < 2 AND pin = 0 AND event IN (SELECT id FROM of_events);
UPDATE photos SET notes = json_remove(notes, '$.event_title', '$.event_label') WHERE instr(notes, '"event_');
DROP VIEW written;
DROP TABLE of_events;
-- Where this catalog wrote the sidecar itself, go back to the facts from before it did.
UPDATE files SET facts = iif(
    json_extract(facts, '$.writer') = (SELECT value FROM meta WHERE key = 'name') || '/' || photo,
    json_extract(facts, '$.before_writing'), facts) WHERE instr(facts, '"before_writing"');
-- A file's one album becomes a list of albums.
UPDATE files SET facts = json_set(facts, '$.albums', json_array(json_extract(facts, '$.album')))
    WHERE instr(facts, '"album"') AND json_type(facts, '$.album') = 'text';
-- The next scan reads every file's tags again, for the rest of its signature.
UPDATE files SET version = 0, sample = fingerprint,
    facts = json_remove(facts, '$.fingerprint', '$.album', '$.own', '$.writer', '$.before_writing');
CREATE INDEX files_by_sample ON files (sample, digest, state);
CREATE INDEX files_by_shot ON files (json_extract(facts, '$.taken[0]'), name);
CREATE INDEX files_by_picture ON files (picture_sample, state);
-- One path may be on several drives in turn. SQLite cannot alter a UNIQUE constraint, so the table is made anew.
CREATE TABLE on_drives (id INTEGER PRIMARY KEY, rev, path, device, inode, version, problem, drive,
    UNIQUE (path, drive));
INSERT INTO on_drives SELECT id, rev, path, device, inode, 0, problem, '' FROM directories;
DROP TABLE directories;
ALTER TABLE on_drives RENAME TO directories;
CREATE INDEX directories_by_inode ON directories (inode);
-- Format 1 took any undated file at an old path for a new version of the old one. Have such photos checked.
INSERT OR REPLACE INTO todo
    SELECT 'files', photo, 0 FROM files WHERE state < 2 GROUP BY photo HAVING count(DISTINCT fingerprint) > 1
"""

_THIRD = """
ALTER TABLE photos RENAME COLUMN turn TO rotation;
-- The version of the reader that read each file.
ALTER TABLE files ADD reader_version DEFAULT 1;
CREATE INDEX files_by_reader ON files (reader_version);
-- For each photo and stage: the version that made its result, the content that it was made from, and any small value.
CREATE TABLE results (stage, photo, version, fingerprint, value, PRIMARY KEY (stage, photo)) WITHOUT ROWID;
-- The work that was done before stages had versions counts as their first version.
INSERT INTO results SELECT 'thumbnails', id, '1', fingerprint, NULL FROM photos;
INSERT INTO results SELECT 'labels', id, '1 siglip-1', embedded, NULL FROM photos WHERE embedded != 0
"""

_FOURTH = """
ALTER TABLE events ADD subjects DEFAULT '{}';
ALTER TABLE events ADD looks_like DEFAULT '';
CREATE TABLE evidence (id INTEGER PRIMARY KEY, rev, outing, label_shares, label_scores, subject_shares, leanings);
CREATE INDEX events_guessed ON events (id) WHERE looks_like != '';
-- A trip that the user has named stays as it is, however trips are found from now on.
INSERT OR IGNORE INTO said
    SELECT 'photo', photos.id, 'trip', '', json_quote((SELECT value FROM meta WHERE key = 'name') || '/' || trip), 1
    FROM events JOIN photos ON event = events.id WHERE state < 2 AND trip > 0 AND trip IN (
        SELECT trip FROM said JOIN events USING (id)
        WHERE subject = 'event' AND field = 'trip title' AND value NOT IN ('null', '""'));
-- The lessons are in terms of the former model's embeddings.
INSERT OR REPLACE INTO todo SELECT 'lessons', 0, 0 FROM meta WHERE key = 'lessons';
DELETE FROM meta WHERE key IN ('lessons', 'lessons version');
-- Have places, trips, labels and titles worked out again. With no gazetteer on record, each day with a position is.
DELETE FROM meta WHERE key = 'gazetteer';
INSERT OR REPLACE INTO todo SELECT 'event', id, 0 FROM events WHERE size > 0;
INSERT OR REPLACE INTO todo SELECT DISTINCT 'trips', 0, 0 FROM events WHERE size > 0
"""

_FIFTH = """
CREATE VIRTUAL TABLE texts USING fts5 (brief, long, tokenize = ascii, columnsize = 0);
CREATE TABLE moments (id INTEGER PRIMARY KEY AUTOINCREMENT, photo, seconds);
CREATE INDEX moments_by_photo ON moments (photo);
-- Words become terms by new rules, so every document is made again.
INSERT INTO meta SELECT DISTINCT 'stale names', 1 FROM directories;
INSERT OR REPLACE INTO todo SELECT 'photo', id, 0 FROM photos WHERE state < 2;
INSERT OR REPLACE INTO todo SELECT 'title', id, 0 FROM events WHERE size > 0;
INSERT OR REPLACE INTO todo SELECT DISTINCT 'scene words', photo, 0 FROM tags WHERE kind = 'scene'
"""

MIGRATIONS: list[tuple[str, str]] = [
    ("the first format", _FIRST),
    ("signatures, drives and the times of statements", _SECOND),
    ("the versions of stages", _THIRD),
    ("what events show", _FOURTH),
    ("text in photos, moments in clips, and exacter terms", _FIFTH),
]
