struct B;

impl B {
    fn iter(&self) -> std::ops::Range<i32> {
        traced(0)..2
    }
}

#[co::coroutine]
fn entry() {
    let b = B;
    for i in b.iter() {
        yield_!();
        println!("{i}");
    }
    for (k, i) in b.iter().rev().enumerate() {
        yield_!();
        println!("{k} {i}");
    }
}
