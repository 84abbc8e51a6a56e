use coroutine_runtime as co;

#[co::coroutine(clone, debug, save)]
fn local(#[world] names: &mut Vec<String>) {
    let count = names.lenght();
    yield_!();
    println!("{count}");
}

#[co::coroutine]
fn child() {
    yield_!(fade_otu());
}

fn main() {}
