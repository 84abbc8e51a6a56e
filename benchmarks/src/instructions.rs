//! Counts the instructions of contestants, by running the same scene again under callgrind.
//!
//! A count is the same in every run. A time can move by a third with nothing but where the linker puts a loop.

use std::process::Command;
use std::{env, fs, io, process};

/// Set, in the process that callgrind runs, to the title of the contest to count.
const VARIABLE: &str = "COUNT_INSTRUCTIONS_OF";
const COUNTED: &str = "coroutine_benchmarks::instructions::counted";

/// The title of the contest that this process has been started to count, if it has.
pub(crate) fn title_to_count() -> Option<String> {
    env::var(VARIABLE).ok()
}

/// Callgrind counts only inside this function, and writes one file for each call.
#[inline(never)]
pub(crate) fn counted(work: &mut dyn FnMut()) {
    work();
    // Keeps the call above from being a jump, after which callgrind would not see this function return.
    std::hint::black_box(());
}

/// The instructions of each of the first `calls` to [`counted`] in the contest `title` of `scene`.
pub(crate) fn count(scene: &str, title: &str, calls: usize) -> io::Result<Vec<f64>> {
    let file = env::temp_dir().join(format!("callgrind-{}", process::id()));
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", &format!("--toggle-collect={COUNTED}"), &format!("--dump-after={COUNTED}")])
        .arg(format!("--callgrind-out-file={}", file.display()))
        .args([env::current_exe()?.as_os_str(), scene.as_ref()])
        .env(VARIABLE, title)
        .output()?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr)));
    }
    fs::remove_file(&file)?;
    let total_of = |call: usize| {
        let dump = file.with_extension(call.to_string());
        let text = fs::read_to_string(&dump)?;
        fs::remove_file(dump)?;
        let total = text.lines().find_map(|line| line.strip_prefix("totals: ")?.parse().ok());
        total.ok_or_else(|| io::Error::other("callgrind wrote no total"))
    };
    (1..=calls).map(total_of).collect()
}
