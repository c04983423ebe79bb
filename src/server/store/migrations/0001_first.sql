-- Times are milliseconds since 1970. `seq` is the clock's value when a row last changed.

-- `rare_seq` is that of the last change to anything but submissions and judgements.
CREATE TABLE clock (seq BIGINT NOT NULL, rare_seq BIGINT NOT NULL);
INSERT INTO clock VALUES (0, 0);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE accounts (
    id {id},
    username TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    is_enabled BOOLEAN NOT NULL,
    -- Made by the server, and not listed in a CSV.
    is_generated BOOLEAN NOT NULL,
    seq BIGINT NOT NULL
);

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    account BIGINT NOT NULL REFERENCES accounts,
    expires BIGINT NOT NULL
);

-- What workers on other machines judge by. `package` is the hash of a chunk that lists the files.
CREATE TABLE problems (id TEXT PRIMARY KEY, package TEXT NOT NULL, time_limit_us BIGINT NOT NULL);
CREATE TABLE chunks (hash TEXT PRIMARY KEY, data {blob} NOT NULL);

CREATE TABLE submissions (
    id {id},
    account BIGINT NOT NULL REFERENCES accounts,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    -- The file or class that it starts in, if its sender named one.
    entry TEXT,
    time BIGINT NOT NULL,
    -- The one that counts.
    judgement BIGINT NOT NULL,
    seq BIGINT NOT NULL
);
CREATE INDEX submissions_by_seq ON submissions (seq);

CREATE TABLE files (
    submission BIGINT NOT NULL REFERENCES submissions,
    name TEXT NOT NULL,
    contents {blob} NOT NULL,
    PRIMARY KEY (submission, name)
);

CREATE TABLE rejudgings (
    id {id},
    description TEXT NOT NULL,
    time BIGINT NOT NULL,
    -- open, applied or cancelled
    state TEXT NOT NULL,
    seq BIGINT NOT NULL
);

CREATE TABLE judgements (
    id {id},
    submission BIGINT NOT NULL REFERENCES submissions,
    rejudging BIGINT REFERENCES rejudgings,
    -- Lanes take turns: one for each account, and 0 for all rejudgings.
    lane BIGINT NOT NULL,
    -- waiting (in its lane), queued, running, done or cancelled
    state TEXT NOT NULL,
    attempts BIGINT NOT NULL DEFAULT 0,
    worker TEXT,
    started BIGINT,
    ended BIGINT,
    -- JSON: the verdicts so far while it runs, and its result when it is done.
    progress TEXT,
    summary TEXT,
    seq BIGINT NOT NULL
);
CREATE INDEX judgements_by_seq ON judgements (seq);
CREATE INDEX judgements_by_state ON judgements (state, lane, id);
CREATE INDEX judgements_by_rejudging ON judgements (rejudging);

CREATE TABLE reports (judgement BIGINT PRIMARY KEY, record TEXT NOT NULL);

CREATE TABLE clarifications (
    id {id},
    -- No sender: from the jury. No recipient: to the jury if a team sent it, and else to all.
    sender BIGINT REFERENCES accounts,
    recipient BIGINT REFERENCES accounts,
    reply_to BIGINT REFERENCES clarifications,
    problem TEXT,
    text TEXT NOT NULL,
    time BIGINT NOT NULL,
    seq BIGINT NOT NULL
);

CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    slots BIGINT NOT NULL,
    -- The ids of those that it has, each between spaces.
    languages TEXT NOT NULL,
    seen BIGINT NOT NULL
);

-- The queue on SQLite. On PostgreSQL it stays empty, and pgmq holds the queue.
CREATE TABLE jobs (
    id {id},
    judgement BIGINT NOT NULL,
    visible_at BIGINT NOT NULL,
    reads BIGINT NOT NULL
);
