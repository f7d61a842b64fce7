"""The database's tables, as the steps that lead to them."""

# Script n takes a database from version n to n + 1. Never change one that has been released.
# PostgreSQL runs them too, with the few words that `postgres/tables.py` replaces.
MIGRATIONS = (
    """
    CREATE TABLE world (id TEXT NOT NULL);
    CREATE TABLE players (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, secret_hash BLOB NOT NULL, admin INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE zones (name TEXT PRIMARY KEY, shell TEXT NOT NULL);
    CREATE TABLE items (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- so that a removed item's id is never used again
        kind TEXT NOT NULL,
        zone TEXT NOT NULL REFERENCES zones,
        x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
        qx REAL NOT NULL, qy REAL NOT NULL, qz REAL NOT NULL, qw REAL NOT NULL,
        owner TEXT,
        saved_as TEXT
    );
    CREATE INDEX items_by_zone ON items (zone);
    """,
    """
    ALTER TABLE players ADD coins INTEGER;  -- NULL until they next join
    ALTER TABLE players ADD closed INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX closed_players ON players (name) WHERE closed;
    CREATE TABLE trust (owner TEXT NOT NULL, friend TEXT NOT NULL, PRIMARY KEY (owner, friend));
    ALTER TABLE items ADD tint TEXT;
    ALTER TABLE items ADD paid INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE items ADD changed_at INTEGER NOT NULL DEFAULT 0;  -- the journal's entry that last wrote it
    ALTER TABLE items ADD changed_by TEXT;
    -- A link holds while both gates exist and point at each other. So it comes back when a removal is undone.
    CREATE TABLE links (gate INTEGER PRIMARY KEY, other INTEGER NOT NULL);
    CREATE TABLE journal (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        player TEXT NOT NULL,  -- empty for the console
        stack TEXT NOT NULL,
        zone TEXT NOT NULL,
        time REAL NOT NULL,
        done BLOB
    );
    CREATE INDEX journal_by_player ON journal (player, id);
    """,
    """
    CREATE TABLE climates (zone TEXT PRIMARY KEY, schedule TEXT NOT NULL);
    """,
    """
    ALTER TABLE players ADD place TEXT;
    ALTER TABLE players ADD address TEXT;
    ALTER TABLE players ADD muted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE players ADD no_portals INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX players_without_portals ON players (name) WHERE no_portals;
    CREATE TABLE bans (who TEXT PRIMARY KEY, reason TEXT NOT NULL, address TEXT);
    CREATE TABLE invitations (key TEXT PRIMARY KEY);
    CREATE TABLE blocks (player TEXT NOT NULL, other TEXT NOT NULL, PRIMARY KEY (player, other));
    ALTER TABLE journal ADD total INTEGER NOT NULL DEFAULT 0;  -- bytes of that player's entries up to this one
    CREATE INDEX journal_by_total ON journal (player, total);
    CREATE INDEX journal_by_time ON journal (player, time);
    CREATE INDEX journal_by_stack ON journal (player, stack, id);
    CREATE INDEX journal_by_zone ON journal (zone);
    """,
    """
    -- The two forms in which names that look alike are equal. NULL until a new name is next claimed.
    ALTER TABLE players ADD skeleton TEXT;
    ALTER TABLE players ADD folded_skeleton TEXT;
    CREATE INDEX players_by_skeleton ON players (skeleton);
    CREATE INDEX players_by_folded_skeleton ON players (folded_skeleton);
    -- Bytes of edits that count against the hourly limit, as of a time.
    ALTER TABLE players ADD edited_bytes REAL NOT NULL DEFAULT 0;
    ALTER TABLE players ADD edited_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE links ADD removed_by INTEGER;  -- the journal's entry that last took the gate out
    """,
    """
    -- One row, from the first invitation on. `port` is the UDP port that it last had.
    CREATE TABLE tunnel (secret_key BLOB NOT NULL, port INTEGER, is_open INTEGER NOT NULL);
    CREATE TABLE link_tokens (inviter TEXT PRIMARY KEY, token BLOB NOT NULL);
    """,
    """
    ALTER TABLE items ADD settings TEXT;
    ALTER TABLE items ADD wires TEXT;
    CREATE TABLE latches (zone TEXT PRIMARY KEY, items TEXT NOT NULL);  -- what has been left switched over by hand
    CREATE TABLE courses (
        zone TEXT PRIMARY KEY,
        title TEXT NOT NULL,
        author TEXT,  -- NULL for one that comes with the game
        is_listed INTEGER NOT NULL,
        plays INTEGER NOT NULL DEFAULT 0,
        fingerprint TEXT NOT NULL,
        ghost BLOB,
        content BLOB NOT NULL  -- the zone as it was published
    );
    CREATE TABLE best_times (
        zone TEXT NOT NULL REFERENCES courses ON UPDATE CASCADE ON DELETE CASCADE,
        player TEXT NOT NULL,
        ticks INTEGER NOT NULL,
        PRIMARY KEY (zone, player)
    );
    CREATE INDEX best_times_in_order ON best_times (zone, ticks);
    ALTER TABLE best_times ADD beaten_by TEXT;  -- who last overtook it, until its player has been told
    CREATE INDEX beaten_times ON best_times (player) WHERE beaten_by IS NOT NULL;
    CREATE TABLE letters (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        recipient TEXT NOT NULL, sender TEXT NOT NULL, text TEXT NOT NULL, time REAL NOT NULL,
        is_read INTEGER NOT NULL DEFAULT 0,
        is_notice INTEGER NOT NULL DEFAULT 0  -- 1 if the server wrote it, about what the sender did; 2 for a report
    );
    CREATE INDEX letters_by_recipient ON letters (recipient);
    CREATE TABLE notes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        owner TEXT NOT NULL,  -- of the guest book; empty for the world's own
        writer TEXT NOT NULL, text TEXT NOT NULL, time REAL NOT NULL,
        is_news INTEGER NOT NULL  -- whether the owner has yet to be told
    );
    CREATE INDEX notes_by_owner ON notes (owner);
    CREATE TABLE visitors (owner TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (owner, name));
    CREATE TABLE rewards (player TEXT NOT NULL, zone TEXT NOT NULL, coins INTEGER NOT NULL, PRIMARY KEY (player, zone));
    CREATE TABLE crops (
        item INTEGER PRIMARY KEY,
        time REAL NOT NULL, growth REAL NOT NULL, wet_until REAL NOT NULL, tended INTEGER NOT NULL,
        grower TEXT
    );
    CREATE INDEX crops_by_grower ON crops (grower);
    CREATE TABLE favours (
        grower TEXT NOT NULL, friend TEXT NOT NULL, watered INTEGER NOT NULL, harvested INTEGER NOT NULL,
        PRIMARY KEY (grower, friend)
    );
    -- Coins from harvests that count against the daily limit, as of a time.
    ALTER TABLE players ADD sold REAL NOT NULL DEFAULT 0;
    ALTER TABLE players ADD sold_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE players ADD no_saving INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE gallery (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        author TEXT NOT NULL,
        key TEXT NOT NULL,  -- the name, in the form in which names are compared
        name TEXT NOT NULL,
        items INTEGER NOT NULL,
        layout BLOB NOT NULL,  -- the file, compressed
        UNIQUE (author, key)
    );
    -- Only the patches that have been touched. The rest of a zone's shape is its `shell`.
    CREATE TABLE terrain (
        zone TEXT NOT NULL REFERENCES zones, patch INTEGER NOT NULL, corners BLOB NOT NULL, PRIMARY KEY (zone, patch)
    );
    """,
    """
    CREATE TABLE titles (
        zone TEXT PRIMARY KEY, title TEXT NOT NULL,
        key TEXT NOT NULL DEFAULT ''  -- the title, in the form in which names are compared
    );
    ALTER TABLE players ADD visited_at INTEGER NOT NULL DEFAULT 0;  -- when anyone last came to a place of theirs
    CREATE INDEX players_by_visit ON players (visited_at, key);
    CREATE TABLE stars (player TEXT NOT NULL, friend TEXT NOT NULL, PRIMARY KEY (player, friend));
    CREATE INDEX trust_by_friend ON trust (friend);
    CREATE TABLE meshes (
        hash TEXT PRIMARY KEY, size INTEGER NOT NULL, uploader TEXT NOT NULL,
        touched_at REAL NOT NULL  -- when it was last uploaded or let go of
    );
    CREATE TABLE mesh_pieces (
        hash TEXT NOT NULL REFERENCES meshes ON DELETE CASCADE, number INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (hash, number)
    );
    CREATE TABLE models (
        name TEXT PRIMARY KEY, hash TEXT NOT NULL REFERENCES meshes, settings TEXT NOT NULL, kind TEXT NOT NULL,
        adder TEXT NOT NULL, added_at REAL NOT NULL,
        source TEXT  -- for one from the catalogue's folder, the digest of its files
    );
    CREATE INDEX models_by_hash ON models (hash);
    -- SQLite uses such an index only for a query that words the condition alike.
    CREATE INDEX players_who_closed ON players (name) WHERE closed != 0;
    CREATE INDEX players_who_forbid_portals ON players (name) WHERE no_portals != 0;
    DROP INDEX IF EXISTS closed_players;
    DROP INDEX IF EXISTS players_without_portals;
    """,
)
