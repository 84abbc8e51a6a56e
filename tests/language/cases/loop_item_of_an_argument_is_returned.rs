#[co::coroutine]
fn find(xs: &mut [i32]) -> Option<&mut i32> {
    for x in xs.iter_mut() {
        yield_!();
        if *x > 1 {
            return Some(x);
        }
    }
    None
}
#[co::coroutine]
fn entry() {
    println!("{:?}", yield_!(find(vec![1, 2].leak())));
}
