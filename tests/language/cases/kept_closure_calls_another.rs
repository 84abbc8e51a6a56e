#[co::coroutine]
fn entry() {
    let k = 2;
    let f = move |x: i32| x * k;
    let g = move |x| f(x) + 1;
    yield_!();
    println!("{}", g(f(1)));
    let b: Box<dyn Fn(i32) -> i32> = Box::new(g);
    yield_!();
    println!("{}", b(2));
}
