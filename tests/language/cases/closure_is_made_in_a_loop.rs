#[co::coroutine]
fn entry() {
    let mut fs: Vec<Box<dyn Fn() -> i32>> = Vec::new();
    for i in 0..2 {
        let f = move || i;
        yield_!();
        fs.push(Box::new(f));
    }
    for f in &fs {
        yield_!();
        println!("{}", f());
    }
}
