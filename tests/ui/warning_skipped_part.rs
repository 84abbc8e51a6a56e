#![allow(dead_code)]
#![deny(deprecated)]
use coroutine_runtime as co;

struct Lock;

impl Drop for Lock {
    fn drop(&mut self) {}
}

struct Job(u32, Lock);

#[co::coroutine]
fn script(Job(first, _): Job, mut jobs: Vec<Job>) {
    while let Some(Job(_, _)) = jobs.pop() {
        yield_!();
    }
    for Job(id, _) in jobs {
        yield_!();
        println!("{first} {id}");
    }
}

fn main() {}
