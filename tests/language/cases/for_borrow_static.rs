static S: [i32; 2] = [1, 2];

const K: &[&str] = &["a"];

#[co::coroutine]
fn entry() {
    for x in &S {
        yield_!();
        println!("{x}");
    }
    for x in K.iter() {
        yield_!();
        println!("{x}");
    }
    for c in "ab".chars() {
        yield_!();
        println!("{c}");
    }
}
