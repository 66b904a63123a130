use reqwest::Method;
use serde_json::Value;

use super::{Reply, Server, eventually};

pub struct Job {
    pub path: String,
    pub token: String,
}

impl Server {
    /// Sends SIGTERM, and waits for a clean exit.
    #[cfg(unix)]
    pub fn shut_down(&mut self) {
        super::signal(&self.process, "TERM");
        assert!(self.process.wait().unwrap().success());
    }

    pub async fn submit(&self, fields: Value) -> Job {
        let Reply { status, headers, body } = self.post("/v1/jobs", fields).await;
        assert_eq!(status, 202, "{body}");
        let token = body["token"].as_str().unwrap().into();
        Job { path: headers["location"].to_str().unwrap().into(), token }
    }

    pub async fn job_when(&self, job: &Job, holds: impl Fn(&Value) -> bool) -> Value {
        eventually("the job gets there", async || {
            let state = self.get(&job.path).await.ok();
            assert_ne!(state["status"], "failed", "{state}");
            Some(state).filter(&holds)
        })
        .await
    }

    /// Waits for as long as the job advances, since a busy machine gives its workers little time.
    pub async fn result(&self, job: &Job) -> Value {
        let (mut state, done) = (Value::Null, |state: &Value| state["progress"]["done"].as_u64());
        while state["status"] != "done" {
            state =
                self.job_when(job, |now| now["status"] == "done" || done(now) > done(&state)).await;
        }
        state["result"].take()
    }

    /// Gives the job once it has ended.
    pub async fn cancel(&self, job: &Job) -> Value {
        Reply::to(self.request(Method::DELETE, &job.path).bearer_auth(&job.token)).await.ok();
        self.job_when(job, |state| state["status"] != "running").await
    }

    pub async fn file(&self, job: &Job, name: &str) -> Vec<u8> {
        self.download(&format!("{}/files/{name}", job.path)).await
    }

    /// Also checks that `HEAD` gives its length.
    pub async fn download(&self, path: &str) -> Vec<u8> {
        let send = async |method| {
            self.request(method, path).send().await.unwrap().error_for_status().unwrap()
        };
        let body = send(Method::GET).await.bytes().await.unwrap();
        assert_eq!(send(Method::HEAD).await.headers()["content-length"], body.len().to_string());
        body.into()
    }

    /// Gives the model's hash.
    pub async fn upload(&self, game: &str, file: impl Into<reqwest::Body>) -> Value {
        let request = self.request(Method::POST, &format!("/v1/{game}/models")).body(file);
        let mut reply = Reply::to(request).await;
        assert_eq!(reply.status, 201, "{}", reply.body);
        reply.body["model"].take()
    }
}
