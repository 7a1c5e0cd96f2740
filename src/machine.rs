//! What this machine offers: cores, memory, and threads to use them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::{env, panic, thread};

use itertools::Itertools;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::display::Bytes;
use crate::error::{Error, Result};
use crate::progress::{Progress, report};

/// Enough for a walk that is 4096 dots deep. Without optimisation no two inlined calls share stack space, and
/// the sweep's kernel takes several MiB.
const STACK_BYTES: usize = if cfg!(unoptimized) { 32 << 20 } else { 2 << 20 };

/// The cores that this process may use.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// What this process may still take, in bytes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Memory {
    /// Within the machine's memory, the cgroup's limit and the address-space limit. It is infinite if the system does not tell.
    pub free: f64,
    /// Within the address-space limit alone. Under such a limit, glibc lets more threads start if the process was started
    /// with `MALLOC_ARENA_MAX=1`.
    pub address_space: f64,
}

/// Whether the address space is limited, and to how many bytes. The limit of `ulimit -d` is on a part of
/// that space, and is taken as if it were on all of it, like that of `ulimit -v`.
fn address_space_limit() -> Option<u64> {
    #[cfg(unix)]
    return [rlimit::Resource::AS, rlimit::Resource::DATA]
        .into_iter()
        .filter_map(|resource| resource.get_soft().ok())
        .min()
        .filter(|&limit| limit != rlimit::INFINITY);
    #[cfg(not(unix))]
    None
}

impl Memory {
    /// That of a machine which sets no limit.
    pub const BOUNDLESS: Self = Self { free: f64::INFINITY, address_space: f64::INFINITY };

    /// What is free here and now.
    pub fn now() -> Self {
        let limit = address_space_limit().map_or(f64::INFINITY, |limit| limit as f64);
        let Ok(mut system) = System::new() else { return Self { free: limit, address_space: limit } };
        system.refresh_memory();
        let pid = sysinfo::get_current_pid().ok();
        let memory_alone = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(pid.as_slice()), false, memory_alone);
        let process = pid.and_then(|pid| system.process(pid));
        // The cgroup's own free figure counts the page cache as used, though it would be given up.
        let in_cgroup = process
            .and_then(Process::cgroup_limits)
            .map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
        let address_space = (limit - process.map_or(0, Process::virtual_memory) as f64).max(0.0);
        // On a Mac, what is called available includes pages that are in use. Without /proc, every figure is 0.
        let in_machine = match system.total_memory() {
            0 => f64::INFINITY,
            total => system.available_memory().min(total.saturating_sub(system.used_memory())).min(in_cgroup)
                as f64,
        };
        Self { free: address_space.min(in_machine), address_space }
    }
}

/// Fails unless so many bytes are free, since an allocation that fails would abort the process.
pub fn require_memory(needed: f64, purpose: &str) -> Result<()> {
    // To ask the system takes longer than work that needs so little.
    let free = if needed < 1e6 { f64::INFINITY } else { Memory::now().free };
    // Lists that grow, and the threads that fill them, reserve as much again.
    if 2.0 * needed > free {
        let [needed, free] = [2.0 * needed, free].map(Bytes);
        return Err(Error::Refused(format!(
            "{purpose} needs {needed} of memory, and the memory here is {free}"
        )));
    }
    Ok(())
}

/// The most threads whose stacks and heaps take no more than a quarter of the free address space.
fn threads_that_fit() -> usize {
    // glibc reserves 64 MiB for the heap of each thread, unless it is told to keep just one.
    let has_own_heap =
        cfg!(target_env = "gnu") && env::var_os("MALLOC_ARENA_MAX").is_none_or(|heaps| heaps != "1");
    let each = STACK_BYTES + if has_own_heap { 64 << 20 } else { 0 };
    address_space_limit().map_or(usize::MAX, |_| (Memory::now().address_space as usize / 4 / each).max(1))
}

/// Runs `work` on up to `threads` threads. If the system grants fewer, those do all the work.
fn on_threads(threads: usize, work: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
    let threads = if threads > 1 { threads.min(threads_that_fit()) } else { 1 };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok();
        // This thread only waits: if it worked on, Linux would often leave a new one queued behind it for milliseconds.
        // Without optimisation its stack may also be too small.
        let wanted = if threads > 1 || cfg!(unoptimized) { threads } else { 0 };
        let others = (0..wanted).map_while(spawn).collect_vec();
        let mut outcome = if others.is_empty() { work() } else { Ok(()) };
        for other in others {
            outcome = outcome.and(other.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        }
        outcome
    })
}

/// Shares the tasks `0..tasks` among threads, each of which folds its own into a state. The share
/// of the tasks that are finished goes to `progress`, which can cancel the rest.
pub fn share_tasks<T: Send>(
    threads: usize,
    tasks: usize,
    progress: &dyn Progress,
    new_state: &(dyn Fn() -> T + Sync),
    run_task: &(dyn Fn(&mut T, usize) -> Result<()> + Sync),
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let done = AtomicUsize::new(0);
    let states = Mutex::new(vec![]);
    on_threads(threads.min(tasks), &|| {
        let mut state = new_state();
        while let task = next.fetch_add(1, Relaxed)
            && task < tasks
        {
            let finished = || report(progress, (done.fetch_add(1, Relaxed) + 1) as f64 / tasks as f64);
            run_task(&mut state, task)
                .and_then(|()| finished())
                .inspect_err(|_| next.store(tasks, Relaxed))?;
        }
        states.lock().expect("a push does not panic").push(state);
        Ok(())
    })?;
    Ok(states.into_inner().expect("a push does not panic"))
}

/// The result of each of the tasks `0..tasks`, in order.
pub fn map_tasks<T: Send + Sync>(
    threads: usize,
    tasks: usize,
    progress: &dyn Progress,
    run_task: impl Fn(usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let results = (0..tasks).map(|_| OnceLock::new()).collect_vec();
    share_tasks(threads, tasks, progress, &|| (), &|(), task| {
        run_task(task).map(|result| _ = results[task].set(result))
    })?;
    Ok(results.into_iter().map(|result| result.into_inner().expect("every task has run")).collect())
}
