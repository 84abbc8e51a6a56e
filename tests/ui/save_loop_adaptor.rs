use coroutine_runtime as co;

#[co::coroutine(save)]
fn evens() {
    for n in (0..9).filter(|n| n % 2 == 0) {
        println!("{n}");
        yield_!();
    }
}

fn main() {}
