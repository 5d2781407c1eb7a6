//! Answers do not depend on the number of threads or on the processor's instructions.

use std::io::{self, Write};
use std::process::Command;
use std::{fs, thread};

use gridlang::{Category, Options, Program};

use super::generator::{self, Case};

/// Takes a run's output, and counts the run's threads while they still exist.
struct Witness {
    thread_name: String,
    output: Vec<u8>,
    threads: usize,
}

impl Write for Witness {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // On Linux a new thread bears its parent's name, which tells this run's threads from those of other tests.
        let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
        let names = tasks.filter_map(|task| fs::read_to_string(task.path().join("comm")).ok());
        self.threads = self.threads.max(names.filter(|name| name.trim_end() == self.thread_name).count());
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn witnessed(program: &Program, input: &str, options: Options, thread_name: String) -> (Witness, Option<Category>) {
    let runner = thread::Builder::new().name(thread_name.clone());
    let mut witness = Witness { thread_name, output: Vec::new(), threads: 0 };
    let run = || program.run(input.as_bytes(), &mut witness, &options).err().map(|error| error.category());
    let ending = thread::scope(|scope| runner.spawn_scoped(scope, run).unwrap().join().unwrap());
    (witness, ending)
}

#[test]
fn threads_change_nothing() {
    let mut shared_runs = 0;
    for seed in super::seeds(4) {
        let Case { program: text, input } = generator::of_family("threads", &mut super::random("threads", seed));
        let program = Program::compile(&text).expect("a valid program");
        let name = |threads: usize| format!("run {} {threads}", seed % 1_000_000);
        let (plain, plain_ending) = witnessed(&program, &input, Options::default().threads(1).optimize(false), name(0));
        for threads in 1..=3 {
            let (run, ending) = witnessed(&program, &input, Options::default().threads(threads), name(threads));
            assert!(run.output == plain.output && ending == plain_ending, "seed {seed}, {threads} threads:\n{text}");
            assert!(run.threads <= threads, "seed {seed}: {} threads ran, not {threads}", run.threads);
            if run.threads > 1 {
                shared_runs += 1;
            }
        }
    }
    if cfg!(target_os = "linux") {
        // Two runs of each seed may share their work, but some programs have too little.
        assert!(shared_runs >= super::seeds(4).count(), "only {shared_runs} runs started a thread");
    }
}

/// The instructions are chosen once in a process, so this runs some of the other tests again in a new one.
fn agrees_with_the_naive_evaluator(variable: &str) {
    let mut command = Command::new(std::env::current_exe().expect("this test's own path"));
    command.env(variable, "1").args(["--exact", "printing", "life", "mazes", "founding::cheese"]);
    let output = command.output().expect("the tests run");
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("4 passed"), "{variable}: {report}");
}

/// Every other test uses the widest.
#[test]
fn each_narrower_instruction_set_agrees_with_the_naive_evaluator() {
    agrees_with_the_naive_evaluator("GRIDLANG_PORTABLE");
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vl") {
        agrees_with_the_naive_evaluator("GRIDLANG_NO_AVX512");
    }
}
