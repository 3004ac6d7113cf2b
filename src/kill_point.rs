//! Places where the crash tests end the process. Release builds have none.
//!
//! Every durable write and every outside call is followed by one, so a new stage is covered by the
//! tests as soon as it exists.

/// Counts a kill point, and dies without unwinding if `HENSHUBU_TEST_KILL_AT` is its number.
#[cfg(debug_assertions)]
pub fn pass(place: impl std::fmt::Display) {
    use std::sync::LazyLock;
    use std::sync::atomic::{AtomicU64, Ordering};

    use rustix::process::{Signal, getpid, kill_process};

    static FATAL: LazyLock<Option<u64>> =
        LazyLock::new(|| std::env::var("HENSHUBU_TEST_KILL_AT").ok()?.parse().ok());
    static PASSED: AtomicU64 = AtomicU64::new(0);

    if *FATAL == Some(PASSED.fetch_add(1, Ordering::SeqCst) + 1) {
        eprintln!("killed after {place}");
        kill_process(getpid(), Signal::KILL).expect("a process may kill itself");
    }
}

/// Does nothing.
#[cfg(not(debug_assertions))]
pub fn pass(_place: impl std::fmt::Display) {}
