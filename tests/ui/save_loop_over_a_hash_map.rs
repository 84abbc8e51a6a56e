use std::collections::HashMap;

use coroutine_runtime as co;

#[co::coroutine(save)]
fn restock(shelves: HashMap<u32, u32>) {
    for count in shelves.values() {
        yield_!();
        println!("{count}");
    }
}

fn main() {}
