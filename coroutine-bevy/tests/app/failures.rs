use std::sync::{Mutex, mpsc};

use bevy_ecs::error::FallbackErrorHandler;
use coroutine_bevy::CoroutineCommands;

use super::*;

#[co::coroutine]
fn jam(error: BevyError) -> Result {
    yield_!();
    Err(error)
}

#[co::coroutine]
fn crash() {
    panic!("out of fuel");
}

#[co::coroutine]
fn launch(#[world] world: &mut World) {
    world.commands().start_coroutine(crash());
    world.flush();
    yield_!(repeat("beat", Wait::NextFrame));
}

#[test]
fn a_failure_goes_to_the_error_handler_and_ends_that_script_alone() {
    static ERRORS: Mutex<Vec<String>> = Mutex::new(Vec::new());

    let mut app = running_app();
    app.insert_resource(FallbackErrorHandler(|error, _| ERRORS.lock().unwrap().push(error.to_string())));
    apply(&mut app, |commands| {
        commands.start_coroutine(jam("the door is stuck".into()).finally(say("cleanup")));
        commands.start_coroutine(launch());
    });
    assert_eq!(play(&mut app, 2), ["beat", "cleanup", "beat", "beat"]);
    let errors = ERRORS.lock().unwrap();
    assert_eq!(errors.len(), 2);
    assert!(errors[0].contains("`crash`") && errors[0].contains("out of fuel"), "{errors:?}");
    assert!(errors[1].contains("`jam`") && errors[1].contains("the door is stuck"), "{errors:?}");
}

#[test]
#[should_panic(expected = "the door is stuck")]
fn by_default_a_failure_panics_as_a_systems_error_does() {
    let mut app = running_app();
    apply(&mut app, |commands| commands.start_coroutine(jam("the door is stuck".into())));
    app.update();
}

#[test]
fn an_error_keeps_its_severity() {
    let mut app = running_app();
    apply(&mut app, |commands| commands.start_coroutine(jam(BevyError::warning("the door creaks"))));
    app.update();
    assert!(coroutines(&app).is_empty());
}

#[test]
fn on_failure_replaces_the_error_handler() {
    let mut app = running_app();
    let (sender, failed) = mpsc::channel();
    coroutines(&app).on_failure(move |failure| sender.send(failure.id()).unwrap());
    let handle = apply(&mut app, |commands| commands.start_coroutine(crash()));
    app.update();
    assert_eq!(failed.try_recv().ok(), handle.id());
}

#[test]
#[should_panic(expected = "add `CoroutinePlugin`")]
fn a_start_without_the_plugin_says_to_add_it() {
    apply(&mut App::new(), |commands| commands.start_coroutine(say("hello")));
}

#[test]
#[should_panic(expected = "add `TimePlugin`")]
fn the_plugin_without_clocks_says_to_add_them() {
    App::new().add_plugins(CoroutinePlugin).update();
}
