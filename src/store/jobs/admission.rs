//! Puts jobs in the queue, as far as the limits on unfinished ones allow.

use uuid::Uuid;

use super::JobStore;
use super::files::Part;
use super::queue::{self, JobQueue, JobTask};
use super::writes::insert_parts;
use crate::store::Error;
use crate::store::db::connection::DbConnection;

/// The key of the advisory lock under which a job is admitted.
const ADMISSION_LOCK: i64 = i64::from_be_bytes(*b"tilejobs");
const JOBS_PER_CLIENT: i64 = 2;

/// Where a job is to wait, and on whose account.
#[derive(Clone, Copy)]
pub struct Admission {
    pub queue: JobQueue,
    /// The one whose quota pays for it.
    pub client: Option<i64>,
    /// Jobs with a client and jobs with none may each come to this.
    pub max_unfinished: i64,
}

#[derive(Debug, PartialEq)]
pub enum Full {
    Server,
    Client,
}

pub struct NewJob<'a> {
    pub id: Uuid,
    pub created_ms: i64,
    pub request: &'a str,
    pub parts: &'a [Part],
    pub is_resumable: bool,
}

impl JobStore {
    /// Stores and queues a job, if there is room. One of that id is left as it is.
    pub async fn add_job(
        &self,
        job: NewJob<'_>,
        admission: Admission,
    ) -> Result<Option<Full>, Error> {
        let sql = "INSERT INTO job_states (id, created_ms, request, status, client, is_resumable)
                   VALUES ($1, $2, $3, 'queued', $4, $5) ON CONFLICT DO NOTHING";
        let (mut connection, full) = self.begin_admission(admission).await?;
        if full.is_none() {
            let insert = connection.sql(sql).bind(job.id).bind(job.created_ms).bind(job.request);
            if insert.bind(admission.client).bind(job.is_resumable).run().await? > 0 {
                insert_parts(&mut connection, job.id, job.parts).await?;
                queue::push(&mut connection, admission.queue, &[JobTask::Job(job.id)]).await?;
            }
        }
        self.commit_admission(connection).await.map(|()| full)
    }

    /// Queues a cancelled job again, if it is resumable and there is room. It gives up its result.
    pub async fn resume_job(&self, id: Uuid, admission: Admission) -> Result<Option<Full>, Error> {
        let sql = "UPDATE job_states
                   SET status = 'queued', is_cancelling = FALSE, error = NULL, seconds = 0, fruitless_runs = 0,
                       client = $2, resumes = resumes + 1
                   WHERE id = $1 AND status = 'cancelled' AND is_resumable RETURNING resumes";
        let (mut connection, full) = self.begin_admission(admission).await?;
        if full.is_none()
            && let Some((resumes,)) =
                connection.sql(sql).bind(id).bind(admission.client).optional().await?
        {
            connection.sql("DELETE FROM job_outputs WHERE job = $1").bind(id).run().await?;
            queue::push(&mut connection, admission.queue, &[JobTask::Resumed { job: id, resumes }])
                .await?;
        }
        self.commit_admission(connection).await.map(|()| full)
    }

    async fn begin_admission(
        &self,
        Admission { client, max_unfinished, .. }: Admission,
    ) -> Result<(DbConnection, Option<Full>), Error> {
        let sql = "SELECT count(*), count(client), count(*) FILTER (WHERE client = $1)
                   FROM job_states WHERE status IN ('queued', 'running')";
        let mut connection = self.writers.get().await?.begin().await?;
        // The count misses what other transactions have yet to commit. SQLite has one writer anyway.
        if self.topology.cluster().is_some() {
            connection.sql("SELECT pg_advisory_xact_lock($1)").bind(ADMISSION_LOCK).run().await?;
        }
        let (all, of_clients, own): (i64, i64, i64) =
            connection.sql(sql).bind(client).one().await?;
        let alike = if client.is_some() { of_clients } else { all - of_clients };
        let full = (own >= JOBS_PER_CLIENT).then_some(Full::Client);
        Ok((connection, full.or((alike >= max_unfinished).then_some(Full::Server))))
    }

    async fn commit_admission(&self, connection: DbConnection) -> Result<(), Error> {
        let committed = connection.commit().await;
        self.arrivals.send_replace(());
        committed
    }
}
