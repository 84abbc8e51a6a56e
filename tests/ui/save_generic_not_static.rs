use coroutine_runtime as co;

#[co::coroutine(save)]
fn hold<T: serde::Serialize + serde::de::DeserializeOwned>(value: T) -> T {
    yield_!();
    value
}

fn main() {}
