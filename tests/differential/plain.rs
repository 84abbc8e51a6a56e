//! Turns the text of a case into plain Rust, line for line.

const WORLD: &str = "#[world] ";

pub fn twin(source: &str) -> String {
    let mut text = source.to_owned();
    for attribute in ["#[co::coroutine", "#[coroutine", "#[keep", "#[lent"] {
        while let Some(start) = text.find(attribute) {
            text.replace_range(start..=start + find(&text[start..], "]"), "");
        }
    }
    // `(#[world] w: &mut World, ..) {` becomes `(..) { let w = world();`.
    while let Some(start) = text.find(WORLD) {
        let name = text[start + WORLD.len()..start + find(&text[start..], ":")].to_owned();
        let end = start + find(&text[start..], "&mut World") + "&mut World".len();
        text.replace_range(start..end + usize::from(text[end..].starts_with(',')), "");
        text.insert_str(start + find(&text[start..], "{") + 1, &format!(" let {name} = crate::plain::world();"));
    }
    text
}

fn find(text: &str, wanted: &str) -> usize {
    text.find(wanted).unwrap_or_else(|| panic!("expected `{wanted}` in {text:?}"))
}
