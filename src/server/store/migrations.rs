//! Brings a database to the current schema. A released migration never changes.

use super::Store;
use super::sql::args;
use crate::diagnostic::{Diagnostic, Result};

/// The first is number 1.
const MIGRATIONS: [&str; 1] = [include_str!("migrations/0001_first.sql")];

/// In one transaction, so that a failure leaves the database as it was.
pub async fn apply(store: &Store) -> Result<()> {
    let mut change = store.change().await?;
    if store.is_shared() {
        change
            .tx
            .script("SET LOCAL statement_timeout = 0; CREATE SCHEMA IF NOT EXISTS juiz")
            .await?;
    }
    change.tx.script("CREATE TABLE IF NOT EXISTS migrations (number BIGINT PRIMARY KEY, applied BIGINT NOT NULL)").await?;
    let version = change.tx.number(VERSION, args![]).await?;
    if version > MIGRATIONS.len() as i64 {
        return Err(mismatch(version, "upgrade juiz; the database was left as it is").into());
    }
    for (number, sql) in (1..).zip(MIGRATIONS).filter(|(number, _)| *number > version) {
        change.tx.script(sql).await?;
        change.tx.run("INSERT INTO migrations VALUES ($1, {now})", args![number]).await?;
    }
    change.commit().await
}

const VERSION: &str = "SELECT count(*) AS value FROM migrations";

fn mismatch(version: i64, remedy: &str) -> Diagnostic {
    let own = MIGRATIONS.len();
    Diagnostic::new(
        format!("the database has schema {version}, and this juiz has schema {own}"),
        remedy,
    )
}

impl Store {
    /// For a worker: whether a server has set the database up yet. Another schema is an error.
    pub async fn is_ready(&self) -> Result<bool> {
        let mut tx = self.read().await?;
        let tables = "SELECT count(*) AS value FROM pg_tables WHERE (schemaname, tablename) IN (('juiz', 'migrations'), ('pgmq', 'q_juiz'))";
        if tx.number(tables, args![]).await? < 2 {
            return Ok(false);
        }
        match tx.number(VERSION, args![]).await? {
            version if version == MIGRATIONS.len() as i64 => Ok(true),
            version => {
                Err(mismatch(version, "run the same version of juiz as the server does").into())
            }
        }
    }
}
