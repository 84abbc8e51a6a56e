#[derive(Clone)]
struct C;

impl Drop for C {
    fn drop(&mut self) {
        println!("c")
    }
}

#[co::coroutine]
fn entry() {
    let _v = vec![C {}; yield_!(slow(2))];
}
