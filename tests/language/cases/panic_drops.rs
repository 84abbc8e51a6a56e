// panics: index out of bounds
struct P;

impl Drop for P {
    fn drop(&mut self) {
        println!("p")
    }
}

#[co::coroutine]
fn f() {
    let _a = Noisy("a");
    yield_!();
    let v: Vec<i32> = vec![];
    println!("{}", v[0]);
}

#[co::coroutine]
fn entry() {
    let _p = P;
    let _q = Noisy("q");
    let _t = (Noisy("o"), yield_!(f()));
}
