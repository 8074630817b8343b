//! Spreads numbered jobs over threads.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Enough that the threads end at nearly the same time.
const BATCHES_PER_THREAD: usize = 64;

/// The results of `job` for `0..count`, in that order. Each thread keeps one `S` for all its jobs.
pub fn map<S: Default, T: Send>(
    threads: NonZero<usize>,
    count: usize,
    job: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    // Neighbours are variants of one shader, whose names a thread has at hand.
    let batch = (count / threads / BATCHES_PER_THREAD).max(1);
    let work = || {
        let mut state = S::default();
        let starts = std::iter::repeat_with(|| next.fetch_add(batch, Ordering::Relaxed));
        let indices = starts.take_while(|&start| start < count).flat_map(|start| start..count.min(start + batch));
        indices.map(|index| (index, job(&mut state, index))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // A thread that the system refuses leaves its share to the others.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads.get().min(count)).map_while(start).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|result| result.0);
    results.into_iter().map(|result| result.1).collect()
}
