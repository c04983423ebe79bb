//! The queue of jobs: pgmq on PostgreSQL, and a table with the same rules on SQLite.
//!
//! A job that is read turns invisible for a while, and its count of reads goes up. That count names
//! the attempt: whoever holds an older one has lost the job.

use super::sql::{Tx, args};
use super::{Change, Database, Signal, Store};
use crate::diagnostic::{Diagnostic, Error, Result};
use pgmq::{PGMQueueExt, PgmqError};
use sqlx::PgConnection;
use std::time::Duration;

/// How long a job stays with a worker that gives no sign of life.
pub const LEASE: Duration = Duration::from_secs(15);
const QUEUE: &str = "juiz";

#[derive(Clone, Copy)]
pub struct Lease {
    message: i64,
    pub judgement: i64,
    pub attempt: i64,
}

impl From<PgmqError> for Error {
    fn from(error: PgmqError) -> Self {
        let remedy =
            "check that the database is running, and that this user may use the schema pgmq";
        Self::Judge(Diagnostic::new(format!("the queue failed: {error}"), remedy).into())
    }
}

pub async fn prepare(store: &Store) -> Result<()> {
    let mut change = store.change().await?;
    let Database::Postgres(queue) = &store.database else {
        // Every worker was in the last server's process, so its leases need not run out.
        change.tx.script("UPDATE jobs SET visible_at = 0; DELETE FROM workers").await?;
        return change.commit().await;
    };
    let extension = "SELECT count(*) AS value FROM pg_extension WHERE extname = 'pgmq'";
    let is_extension = change.tx.number(extension, args![]).await? > 0;
    drop(change);
    if !is_extension {
        queue.install_sql_from_embedded().await?;
    }
    Ok(queue.create(QUEUE).await.map(drop)?)
}

impl Change<'_> {
    fn pgmq(&mut self) -> Option<(&PGMQueueExt, &mut PgConnection)> {
        match (&self.store.database, &mut self.tx) {
            (Database::Postgres(queue), Tx::Postgres(tx)) => Some((queue, &mut **tx)),
            _ => None,
        }
    }

    pub(super) async fn send(&mut self, judgement: i64) -> Result<()> {
        self.signal(Signal::JobQueued);
        if let Some((queue, connection)) = self.pgmq() {
            return Ok(queue.send_with_cxn(QUEUE, &judgement, connection).await.map(drop)?);
        }
        let insert = "INSERT INTO jobs (judgement, visible_at, reads) VALUES ($1, 0, 0)";
        self.tx.run(insert, args![judgement]).await.map(drop)
    }

    /// The oldest job that is visible.
    pub(super) async fn receive(&mut self) -> Result<Option<Lease>> {
        if let Some((queue, connection)) = self.pgmq() {
            let read = queue.read_with_cxn::<_, i64>(QUEUE, LEASE, connection).await?;
            return Ok(read.map(|read| Lease {
                message: read.msg_id,
                judgement: read.message,
                attempt: read.read_ct.into(),
            }));
        }
        let read = "UPDATE jobs SET visible_at = {now} + $1, reads = reads + 1
            WHERE id = (SELECT id FROM jobs WHERE visible_at <= {now} ORDER BY id LIMIT 1)
            RETURNING id, judgement, reads";
        let leases = self.tx.all(read, args![LEASE.as_millis() as i64], |row| {
            Ok(Lease {
                message: row.get("id")?,
                judgement: row.get("judgement")?,
                attempt: row.get("reads")?,
            })
        });
        Ok(leases.await?.pop())
    }

    /// Whether the job is still this attempt's. If so, it stays that until the transaction ends.
    pub(super) async fn holds(&mut self, lease: Lease) -> Result<bool> {
        let find = match self.store.is_shared() {
            true => "SELECT 1 FROM pgmq.q_juiz WHERE msg_id = $1 AND read_ct = $2 FOR UPDATE",
            false => "SELECT 1 FROM jobs WHERE id = $1 AND reads = $2",
        };
        Ok(!self.tx.run(find, args![lease.message, lease.attempt]).await?.is_empty())
    }

    /// Whole seconds, as pgmq has them.
    pub(super) async fn hide_for(&mut self, lease: Lease, time: Duration) -> Result<()> {
        if let Some((queue, connection)) = self.pgmq() {
            return Ok(queue
                .set_vt_with_cxn::<_, i64>(QUEUE, lease.message, time, connection)
                .await
                .map(drop)?);
        }
        let hide = "UPDATE jobs SET visible_at = {now} + $1 WHERE id = $2";
        self.tx.run(hide, args![time.as_millis() as i64, lease.message]).await.map(drop)
    }

    pub(super) async fn remove(&mut self, lease: Lease) -> Result<()> {
        if let Some((queue, connection)) = self.pgmq() {
            return Ok(queue.delete_with_cxn(QUEUE, lease.message, connection).await.map(drop)?);
        }
        self.tx.run("DELETE FROM jobs WHERE id = $1", args![lease.message]).await.map(drop)
    }
}
