//! What this machine offers: cores, memory, and threads to use them.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Error, Result};

/// The cores that this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// 90% of the bytes that this process may really use, under cgroup and address-space limits.
pub fn usable_memory() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    // The cgroup's own free figure counts the page cache as used, though it would be given up.
    let in_cgroup = cgroup.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    #[cfg(unix)]
    let address_space = rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX);
    #[cfg(not(unix))]
    let address_space = u64::MAX;
    system.available_memory().min(in_cgroup).min(address_space) / 10 * 9
}

/// Runs `work` on `threads` threads, this one among them, and gathers what they return.
///
/// If the system grants fewer threads, those that started do all the work.
pub fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let mut results = vec![work()];
        for other in others {
            results.push(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}

/// Shares the tasks `0..tasks` among threads, each of which folds its own into a state.
pub fn share_tasks<T: Send>(
    threads: usize,
    tasks: usize,
    new_state: impl Fn() -> T + Sync,
    run_task: impl Fn(&mut T, usize) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut state = new_state();
        loop {
            let task = next.fetch_add(1, Ordering::Relaxed);
            if task >= tasks {
                return Ok::<T, Error>(state);
            }
            run_task(&mut state, task).inspect_err(|_| next.store(tasks, Ordering::Relaxed))?;
        }
    };
    on_threads(threads.min(tasks), work).into_iter().collect()
}

/// The result of each of the tasks `0..tasks`, in order.
pub fn map_tasks<T: Send>(
    threads: usize,
    tasks: usize,
    run_task: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let by_thread = share_tasks(threads, tasks, Vec::new, |results, task| {
        results.push((task, run_task(task)?));
        Ok(())
    })?;
    let mut results: Vec<_> = by_thread.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(task, _)| task);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
