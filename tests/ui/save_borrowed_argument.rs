use coroutine_runtime as co;

#[co::coroutine(save)]
fn say(line: &str) {
    yield_!();
    println!("{line}");
}

fn main() {}
