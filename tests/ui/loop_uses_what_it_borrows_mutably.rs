#[coroutine_runtime::coroutine]
fn script() {
    let mut queue = vec![1, 2, 3];
    for item in &mut queue {
        *item += 1;
        yield_!();
        queue.remove(0);
    }
}

fn main() {}
