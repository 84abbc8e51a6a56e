use std::sync::mpsc;

use bevy_ecs::error::Severity;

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
    let mut app = running_app();
    keep_errors(&mut app);
    apply(&mut app, |commands| {
        commands.start_coroutine(jam("the door is stuck".into()).finally(say("cleanup")));
        commands.start_coroutine(launch());
    });
    assert_eq!(play(&mut app, 2), ["beat", "cleanup", "beat", "beat"]);
    let errors = Vec::from_iter(ERRORS.take().iter().map(BevyError::to_string));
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

#[test]
fn the_handler_gets_the_scripts_own_error_and_where_it_came_from() {
    #[co::coroutine]
    fn enter(error: BevyError) -> Result {
        yield_!(jam(error))
    }

    #[co::coroutine]
    fn boxed() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        Err(std::fmt::Error.into())
    }

    let mut app = running_app();
    keep_errors(&mut app);
    app.world_mut().start_coroutine(enter(BevyError::warning(std::fmt::Error)));
    app.update();
    let error = only_error();
    assert_eq!((error.downcast_ref(), error.severity()), (Some(&std::fmt::Error), Severity::Warning));
    assert!(error.to_string().starts_with("coroutine `enter` (#0v0) failed"), "{error}");

    app.world_mut().start_coroutine(boxed());
    assert!(only_error().is::<std::fmt::Error>());
}

#[test]
fn a_refused_command_goes_to_the_handler() {
    let mut app = running_app();
    keep_errors(&mut app);
    let orc = spawn_with(&mut app, Wait::Secs(9.0));
    let ended = app.world_mut().start_coroutine(say("done"));
    coroutines(&app).set_mailbox_limit(1);
    let mut refusal = |command: &dyn Fn(&mut Commands)| {
        apply(&mut app, command);
        let error = only_error();
        (error.severity(), error.downcast_ref::<CoroutineError>().unwrap().clone())
    };
    assert!(matches!(
        refusal(&|commands| _ = commands.entity(orc).send_to_coroutines(1).send_to_coroutines(2)),
        (Severity::Panic, CoroutineError::Scheduler(co::Error::MailboxFull { .. }))
    ));
    assert!(matches!(
        refusal(&|commands| _ = commands.entity(orc).set_coroutine_time_scale(-1.0)),
        (Severity::Panic, CoroutineError::Scheduler(co::Error::Clock(_)))
    ));
    assert_eq!(
        refusal(&|commands| commands.send_to_coroutine(&ended, 1_u8)),
        (Severity::Warning, CoroutineError::Undelivered("u8"))
    );
    assert_eq!(
        refusal(&|commands| _ = commands.entity(orc).stop_coroutines().send_to_coroutines(1_u8)),
        (Severity::Warning, CoroutineError::Undelivered("u8"))
    );
}
