//! Group commit, and grouped reads. One task serves requests in batches, each of all that queued up during the last.

use tokio::sync::{mpsc, oneshot};

use super::error::Error;

/// This many ids fit in one of PostgreSQL's notifications.
const LARGEST_GROUP: usize = 192;

type Reply<Out> = oneshot::Sender<Result<Out, Error>>;

pub struct Batches<In, Out>(mpsc::Sender<(In, Reply<Out>)>);

impl<In: Send + 'static, Out: Send + 'static> Batches<In, Out> {
    /// `serve` gives an outcome for each of a group, in order.
    pub fn start<Batch: Future<Output = Result<Vec<Out>, Error>> + Send>(
        serve: impl Fn(Vec<In>) -> Batch + Send + 'static,
    ) -> Self {
        let (queue, mut requests) = mpsc::channel::<(In, Reply<Out>)>(LARGEST_GROUP);
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while requests.recv_many(&mut waiting, LARGEST_GROUP).await > 0 {
                let (group, replies): (_, Vec<_>) = waiting.drain(..).unzip();
                let batch = serve(group);
                // A send fails only if its caller has left.
                match batch.await {
                    Ok(all) => {
                        replies.into_iter().zip(all).for_each(|(to, own)| _ = to.send(Ok(own)))
                    }
                    Err(error) => {
                        replies.into_iter().for_each(|to| _ = to.send(Err(error.clone())))
                    }
                }
            }
        });
        Self(queue)
    }

    pub async fn ask(&self, request: In) -> Result<Out, Error> {
        let stopped = || Error::new("the store has stopped");
        let (reply, outcome) = oneshot::channel();
        self.0.send((request, reply)).await.map_err(|_| stopped())?;
        outcome.await.map_err(|_| stopped())?
    }
}
