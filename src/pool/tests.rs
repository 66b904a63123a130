//! Each test holds the only worker with a task that never ends by itself, so a fault shows as a
//! wrong order or a hang, and never depends on speed.

use std::time::{Duration, Instant};

use tilewright_core::Executor;
use tokio::task::JoinHandle;

use super::*;

const FOREVER: Duration = Duration::from_secs(3600);

fn query() -> TaskKind {
    query_until(Instant::now() + FOREVER)
}

fn query_until(deadline: Instant) -> TaskKind {
    TaskKind::Query { deadline, penalty: Duration::ZERO }
}

fn self_play() -> TaskKind {
    TaskKind::SelfPlay { work_limit: FOREVER, penalty: Duration::ZERO }
}

fn spin(control: &dyn SearchControl) {
    while control.proceed() {
        std::thread::sleep(Duration::from_micros(100));
    }
}

fn start(
    pool: &Arc<Pool>,
    kind: TaskKind,
    work: impl FnOnce(&dyn SearchControl) + Send + 'static,
) -> JoinHandle<Result<(), Error>> {
    let pool = pool.clone();
    tokio::spawn(async move { pool.run(kind, work).await })
}

async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future).await.expect("the pool hangs")
}

async fn until_load(pool: &Pool, running: usize, waiting: usize) {
    until(pool, Load { running, waiting, helping: 0 }).await;
}

async fn until(pool: &Pool, load: Load) {
    soon(async {
        while pool.load() != load {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    })
    .await;
}

/// Keeps the only worker, without ever giving way, until it is sent a release.
async fn hold_the_worker(pool: &Arc<Pool>) -> std::sync::mpsc::Sender<()> {
    let (release, gate) = std::sync::mpsc::channel();
    start(pool, query(), move |_| gate.recv().unwrap());
    until_load(pool, 1, 0).await;
    release
}

#[tokio::test]
async fn a_quick_query_overtakes_slow_queries_and_self_play() {
    let pool = Arc::new(Pool::new(1, 10));
    let slow = [query(), query(), self_play()].map(|kind| start(&pool, kind, spin));
    until_load(&pool, 1, 2).await;
    assert_eq!(soon(pool.run(query(), |_| 7)).await, Ok(7));
    assert!(slow.iter().all(|task| !task.is_finished()));
}

#[tokio::test]
async fn waiting_tasks_start_by_priority_then_deadline_then_arrival() {
    let pool = Arc::new(Pool::new(1, 10));
    let release = hold_the_worker(&pool).await;

    let (note, order) = std::sync::mpsc::channel();
    let heavy = TaskKind::Query { deadline: Instant::now(), penalty: Duration::from_millis(4) };
    let urgent = query_until(Instant::now());
    for (index, (name, kind)) in [
        ("bot", self_play()),
        ("heavy", heavy),
        ("first", query()),
        ("second", query()),
        ("urgent", urgent),
    ]
    .into_iter()
    .enumerate()
    {
        let note = note.clone();
        start(&pool, kind, move |_| note.send(name).unwrap());
        until_load(&pool, 1, index + 1).await;
    }
    release.send(()).unwrap();
    until_load(&pool, 0, 0).await;
    assert_eq!(order.try_iter().collect::<Vec<_>>(), ["urgent", "first", "second", "heavy", "bot"]);
}

#[tokio::test]
async fn a_query_that_is_still_waiting_at_its_deadline_goes_first() {
    let pool = Arc::new(Pool::new(1, 10));
    let release = hold_the_worker(&pool).await;
    let (note, order) = std::sync::mpsc::channel();
    let earlier_note = note.clone();
    start(&pool, query(), move |_| earlier_note.send("earlier").unwrap());
    until_load(&pool, 1, 1).await;

    let deadline = Instant::now() + Duration::from_millis(200);
    start(&pool, query_until(deadline), move |_| note.send("overdue").unwrap());
    until_load(&pool, 1, 2).await;
    tokio::time::sleep_until((deadline + Duration::from_millis(5)).into()).await;
    tokio::task::yield_now().await;
    release.send(()).unwrap();
    until_load(&pool, 0, 0).await;
    assert_eq!(order.try_iter().collect::<Vec<_>>(), ["overdue", "earlier"]);
}

#[tokio::test]
async fn a_paused_query_wakes_at_its_deadline_without_a_worker() {
    let pool = Arc::new(Pool::new(1, 10));
    let (go, started) = (Arc::new(std::sync::Barrier::new(2)), oneshot::channel());
    let deadline = Instant::now() + Duration::from_millis(500);
    let timed = start(&pool, query_until(deadline), move |control| {
        started.0.send(()).unwrap();
        spin(control);
    });
    started.1.await.unwrap();
    // This task never asks its control, so it never gives the worker back.
    let held = go.clone();
    start(&pool, query(), move |_| _ = held.wait());
    assert_eq!(soon(timed).await.unwrap(), Ok(()));
    assert!(Instant::now() >= deadline);
    until_load(&pool, 1, 0).await;
    go.wait();
    until_load(&pool, 0, 0).await;
}

#[tokio::test]
async fn dropping_a_task_frees_it_whether_running_paused_or_unstarted() {
    let pool = Arc::new(Pool::new(1, 10));
    let paused = start(&pool, self_play(), spin);
    until_load(&pool, 1, 0).await;
    let running = start(&pool, query(), spin);
    until_load(&pool, 1, 1).await;
    soon(pool.run(query(), |_| ())).await.unwrap();
    let unstarted = start(&pool, self_play(), spin);
    until_load(&pool, 1, 2).await;

    unstarted.abort();
    until_load(&pool, 1, 1).await;
    paused.abort();
    until_load(&pool, 1, 0).await;
    running.abort();
    until_load(&pool, 0, 0).await;
}

#[tokio::test]
async fn self_play_ends_at_its_limit_of_work() {
    let (pool, work_limit, start) = (Pool::new(1, 1), Duration::from_millis(20), Instant::now());
    assert_eq!(
        soon(pool.run(TaskKind::SelfPlay { work_limit, penalty: Duration::ZERO }, spin)).await,
        Ok(())
    );
    assert!(start.elapsed() >= work_limit);
}

#[tokio::test]
async fn a_full_queue_refuses_queries_until_a_place_is_free() {
    let pool = Arc::new(Pool::new(1, 2));
    let [first, _second] = [query(), query()].map(|kind| start(&pool, kind, spin));
    until_load(&pool, 1, 1).await;
    assert_eq!(pool.run(query(), |_| ()).await, Err(Error::Overloaded));
    first.abort();
    until_load(&pool, 1, 0).await;
    soon(async {
        while pool.run(query(), |_| ()).await.is_err() {
            tokio::task::yield_now().await
        }
    })
    .await;
}

#[tokio::test]
async fn a_panic_costs_one_task() {
    let pool = Pool::new(1, 1);
    assert_eq!(pool.run::<()>(query(), |_| panic!("on purpose")).await, Err(Error::Panicked));
    assert_eq!(soon(pool.run(query(), |_| 7)).await, Ok(7));
}

#[tokio::test]
async fn idle_workers_help_a_query_until_other_work_wants_them() {
    let pool = Arc::new(Pool::new(3, 10));
    let (release, gate) = std::sync::mpsc::channel();
    let helped = start(&pool, query(), move |control| {
        control.with_help(&spin, &mut || gate.recv().unwrap());
    });
    until(&pool, Load { running: 1, waiting: 0, helping: 2 }).await;

    let bot = start(&pool, self_play(), spin);
    until(&pool, Load { running: 2, waiting: 0, helping: 1 }).await;
    assert_eq!(soon(pool.run(query(), |_| 7)).await, Ok(7));

    // One helper is running and one is paused, and both must end with the query.
    release.send(()).unwrap();
    assert_eq!(soon(helped).await.unwrap(), Ok(()));
    until_load(&pool, 1, 0).await;
    bot.abort();
    until_load(&pool, 0, 0).await;
}

#[tokio::test]
async fn a_panic_beside_helpers_frees_every_worker() {
    let pool = Arc::new(Pool::new(2, 10));
    let in_query =
        pool.run(query(), |control| control.with_help(&spin, &mut || panic!("on purpose")));
    assert_eq!(soon(in_query).await, Err(Error::Panicked));
    until_load(&pool, 0, 0).await;
    let in_helper =
        pool.run(query(), |control| control.with_help(&|_| panic!("on purpose"), &mut || {}));
    assert_eq!(soon(in_helper).await, Err(Error::Panicked));
    until_load(&pool, 0, 0).await;
}

#[tokio::test]
async fn jobs_take_turns_behind_all_other_work_until_they_are_cancelled() {
    let pool = Arc::new(Pool::new(1, 8));
    let (executors, (started, mut starts)) = (
        [pool.executor(1, FOREVER), pool.executor(1, FOREVER)],
        tokio::sync::mpsc::unbounded_channel(),
    );
    let jobs = executors.clone().map(|executor| {
        let started = started.clone();
        std::thread::spawn(move || {
            executor.work(&mut |control| {
                started.send(()).unwrap();
                spin(control);
            });
        })
    });
    for _ in &jobs {
        soon(starts.recv()).await;
    }
    soon(pool.run(self_play(), |_| ())).await.unwrap();
    soon(pool.run(query(), |_| ())).await.unwrap();

    // Paused behind a task that never gives way, they still end at once.
    let (release, gate) = std::sync::mpsc::channel();
    start(&pool, query(), move |_| gate.recv().unwrap());
    until_load(&pool, 1, 2).await;
    executors.iter().for_each(JobExecutor::cancel);
    until_load(&pool, 1, 0).await;
    release.send(()).unwrap();
    until_load(&pool, 0, 0).await;
}

#[tokio::test]
async fn a_job_gets_turns_beside_endless_queries_and_bots() {
    let pool = Arc::new(Pool::new(1, 8));
    let _endless = [query(), self_play()].map(|kind| start(&pool, kind, spin));
    until_load(&pool, 1, 1).await;
    let executor = pool.executor(1, FOREVER);
    let job = tokio::task::spawn_blocking(move || {
        // Several turns' worth.
        let mut polls = 200;
        executor.work(&mut |control| {
            while polls > 0 && control.proceed() {
                std::thread::sleep(Duration::from_micros(100));
                polls -= 1;
            }
        });
        polls
    });
    assert_eq!(soon(job).await.unwrap(), 0);
}

#[tokio::test]
async fn work_that_goes_on_past_its_deadline_still_gives_way() {
    let pool = Arc::new(Pool::new(1, 8));
    let (release, gate) = std::sync::mpsc::channel::<()>();
    start(&pool, query_until(Instant::now()), move |control| {
        while gate.recv_timeout(Duration::from_micros(100)).is_err() {
            assert!(!control.proceed());
        }
    });
    until_load(&pool, 1, 0).await;
    assert_eq!(soon(pool.run(query(), |_| 7)).await, Ok(7));
    release.send(()).unwrap();
    until_load(&pool, 0, 0).await;
}
