"""The tables of a library file. A file must hold exactly these statements, so changing one is a new format."""

FORMAT_VERSION = 1

STATEMENTS = (
    """CREATE TABLE library (
    revision INTEGER NOT NULL,
    settings TEXT
) STRICT""",
    """CREATE TABLE speakers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    contents TEXT NOT NULL DEFAULT '',
    verifier_method TEXT,
    verifier_threshold REAL
) STRICT""",
    """CREATE TABLE recordings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    speaker_id INTEGER NOT NULL REFERENCES speakers ON DELETE CASCADE,
    name TEXT NOT NULL,
    added INTEGER NOT NULL,
    speech_seconds REAL NOT NULL,
    exponent INTEGER NOT NULL,
    samples INTEGER NOT NULL,
    rate INTEGER NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (speaker_id, digest)
) STRICT""",
    "CREATE INDEX recordings_by_length ON recordings (samples)",
    """CREATE TABLE audio (
    recording_id INTEGER PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
    flac BLOB NOT NULL
) STRICT""",
    """CREATE TABLE models (
    speaker_id INTEGER NOT NULL REFERENCES speakers ON DELETE CASCADE,
    key TEXT NOT NULL,
    arrays BLOB NOT NULL,
    PRIMARY KEY (speaker_id, key)
) STRICT""",
)

CATALOGUE_TABLES = ("library", "speakers", "recordings")
"""The small tables. Audio and models carry checksums of their own."""

IMPOSSIBLE_VALUES = """
    SELECT 1 FROM recordings
    WHERE rate NOT BETWEEN 1000 AND 1000000 OR samples < 1 OR exponent NOT BETWEEN -100 AND 100
       OR speech_seconds NOT BETWEEN 0 AND 1e6 OR added NOT BETWEEN 0 AND 1e11
    UNION ALL SELECT 1 WHERE (SELECT count(*) FROM library) != 1
"""
