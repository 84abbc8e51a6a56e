#[co::coroutine]
fn entry() {
    #[allow(unused_variables, unused_assignments)]
    {
        let mut g = Noisy("1");
        yield_!();
        g = Noisy("2");
        yield_!();
        println!("end");
    }
}
