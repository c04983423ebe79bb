//! Opens a store, for a server or for a worker.

use super::sql::args;
use super::{Database, Signal, Store, migrations, queue};
use crate::diagnostic::{Diagnostic, Error, Result};
use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};
use std::fs::{self, File};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::sync::watch;

pub const FILE_NAME: &str = "juiz.db";
const PATIENCE: Duration = Duration::from_secs(10);
/// A worker that is paused inside a transaction holds up the others for no longer than this.
const TIMEOUTS: [(&str, &str); 2] =
    [("idle_in_transaction_session_timeout", "5s"), ("statement_timeout", "20s")];
/// A server that was killed a moment ago may not have let go yet.
const LOCK_TRIES: u32 = 30;

#[derive(Clone)]
pub enum Location {
    Folder(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

/// Keeps a second server off the store, until it is dropped.
pub struct Tenancy {
    _file: Option<File>,
    _connection: Option<PgConnection>,
}

impl Location {
    /// The address is never quoted: it may hold a password.
    pub fn of_url(url: &str) -> Result<Self> {
        let fault = |message: String| {
            Diagnostic::new(
                message,
                "write postgres://USER:PASSWORD@HOST/DATABASE; for SQLite, leave --database out",
            )
        };
        if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
            return Err(
                fault("--database is not the address of a PostgreSQL database".into()).into()
            );
        }
        let options: PgConnectOptions =
            url.parse().map_err(|error| fault(format!("--database cannot be read: {error}")))?;
        let options =
            options.application_name("juiz").options([("search_path", "juiz")]).options(TIMEOUTS);
        Ok(Self::Postgres(options.disable_statement_logging().into()))
    }
}

impl Store {
    /// Opens it for a server: makes it if it is new, and brings it up to date.
    pub async fn host(location: &Location) -> Result<(Self, Tenancy)> {
        let (database, tenancy) = match location {
            Location::Folder(folder) => {
                let lock = lock_folder(folder).await?;
                (sqlite(folder).await?, Tenancy { _file: Some(lock), _connection: None })
            }
            Location::Postgres(options) => {
                let lock = lock_database(options).await?;
                (postgres(options, 10).await, Tenancy { _file: None, _connection: Some(lock) })
            }
        };
        let store = Self::on(database);
        migrations::apply(&store).await?;
        queue::prepare(&store).await?;
        Ok((store, tenancy))
    }

    /// Opens it for a worker with that many jobs at once.
    pub async fn join(options: &PgConnectOptions, slots: usize) -> Result<Self> {
        connect(options).await?.close().await?;
        Ok(Self::on(postgres(options, slots.min(4) as u32).await))
    }

    fn on(database: Database) -> Self {
        let store = Self { database, signals: Signal::ALL.map(|_| watch::Sender::new(())).into() };
        if let Database::Postgres(queue) = &store.database {
            tokio::spawn(store.clone().relay_signals(queue.connection.clone()));
        }
        store
    }

    async fn relay_signals(self, pool: PgPool) {
        loop {
            let listen = async {
                let mut listener = PgListener::connect_with(&pool).await?;
                listener.listen_all(Signal::ALL.map(Signal::channel)).await?;
                while let Some(news) = listener.try_recv().await? {
                    let heard =
                        Signal::ALL.into_iter().filter(|signal| signal.channel() == news.channel());
                    heard.for_each(|signal| self.signals[signal as usize].send_replace(()));
                }
                Ok::<_, sqlx::Error>(())
            };
            // Those who poll meet the same failure, and report it.
            let _ = listen.await;
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }

    pub async fn ping(&self) -> Result<()> {
        self.read().await?.run("SELECT 1 FROM clock", args![]).await.map(drop)
    }
}

async fn sqlite(folder: &Path) -> Result<Database> {
    let path = folder.join(FILE_NAME);
    // SQLite gives its other files the same permissions.
    File::options()
        .append(true)
        .create(true)
        .mode(0o600)
        .open(&path)
        .map_err(|error| unusable(folder, error))?;
    let options = SqliteConnectOptions::new()
        .filename(&path)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(PATIENCE)
        .disable_statement_logging();
    let pool = |size| SqlitePoolOptions::new().max_connections(size).test_before_acquire(false);
    let writer = pool(1).connect_with(options.clone()).await.map_err(|error| {
        Diagnostic::new(
            format!("cannot open the database: {error}"),
            "restore it from a backup, or give another folder with --data",
        )
        .in_file(&path)
    })?;
    Ok(Database::Sqlite { writer, readers: pool(4).connect_lazy_with(options) })
}

async fn postgres(options: &PgConnectOptions, connections: u32) -> Database {
    // One more listens for signals.
    let pool = PgPoolOptions::new().max_connections(connections + 1).acquire_timeout(PATIENCE);
    Database::Postgres(
        pgmq::PGMQueueExt::new_with_pool(pool.connect_lazy_with(options.clone())).await,
    )
}

async fn connect(options: &PgConnectOptions) -> Result<PgConnection> {
    let reason = match tokio::time::timeout(PATIENCE, options.connect()).await {
        Ok(Ok(connection)) => return Ok(connection),
        Ok(Err(error)) => error.to_string(),
        Err(_) => "it does not answer".into(),
    };
    let message = format!(
        "cannot connect to PostgreSQL at {}:{}: {reason}",
        options.get_host(),
        options.get_port()
    );
    Err(Diagnostic::new(
        message,
        "check that it is running, and the names and password in --database",
    )
    .into())
}

async fn lock_folder(folder: &Path) -> Result<File> {
    let open = || {
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .and_then(|()| File::open(folder))
    };
    let lock = open().map_err(|error| unusable(folder, error))?;
    for _ in 0..LOCK_TRIES {
        // On a file system that has no locks, there is nothing to do but go on.
        if !matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Ok(lock);
        }
        tokio::time::sleep(PATIENCE / 100).await;
    }
    Err(Diagnostic::new(
        "another server is using this folder",
        "stop it, or give another folder with --data",
    )
    .in_file(folder)
    .into())
}

async fn lock_database(options: &PgConnectOptions) -> Result<PgConnection> {
    let mut connection = connect(options).await?;
    for _ in 0..LOCK_TRIES {
        let lock = sqlx::query_scalar("SELECT pg_try_advisory_lock(hashtext('juiz serve'))");
        if lock.fetch_one(&mut connection).await? {
            return Ok(connection);
        }
        tokio::time::sleep(PATIENCE / 100).await;
    }
    Err(Diagnostic::new(
        "another server is using this database",
        "stop it, or add this machine with `juiz worker`",
    )
    .into())
}

fn unusable(folder: &Path, error: std::io::Error) -> Error {
    Diagnostic::new(
        format!("cannot keep the site's data here: {error}"),
        "give a folder that you may write to with --data",
    )
    .in_file(folder)
    .into()
}
