#[co::coroutine]
fn entry() {
    #[allow(unused_variables, unused_assignments)]
    {
        let g;
        g = Noisy("1");
        yield_!();
        println!("end");
    }
}
