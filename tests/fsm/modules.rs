//! The module loop.

use coroutine_runtime::fsm::{Error, Module, ModuleLoop};

use crate::probe::World;

struct Named(&'static str);

impl Module<World> for Named {
    fn update(&mut self, elapsed: f32, real_elapsed: f32, world: &mut World) -> Result<(), Error> {
        world.note(format!("{} {elapsed}/{real_elapsed}", self.0));
        Ok(())
    }

    fn shutdown(&mut self, world: &mut World) -> Result<(), Error> {
        world.note(self.0);
        Ok(())
    }
}

struct Broken;

impl Module<World> for Broken {
    fn update(&mut self, _: f32, _: f32, _: &mut World) -> Result<(), Error> {
        Err(Error::Custom("no audio device".into()))
    }

    fn shutdown(&mut self, world: &mut World) -> Result<(), Error> {
        self.update(0.0, 0.0, world)
    }
}

#[test]
fn descending_priority_with_ties_as_added_and_shutdown_in_reverse() {
    let (mut modules, mut world) = (ModuleLoop::new(), World::default());
    modules.add_with_priority(Named("low"), -1).add(Named("first"));
    modules.add_with_priority(Named("high"), 5).add(Named("second"));
    modules.update(1.0, 2.0, &mut world).unwrap();
    assert_eq!(world.take(), "high 1/2, first 1/2, second 1/2, low 1/2");

    modules.shutdown(&mut world).unwrap();
    modules.shutdown(&mut world).unwrap();
    modules.update(1.0, 2.0, &mut world).unwrap();
    assert_eq!(world.take(), "low, second, first, high");
}

#[test]
fn modules_are_found_by_type() {
    let mut modules = ModuleLoop::new();
    modules.add(Named("late")).add_with_priority(Named("early"), 1);
    assert_eq!(modules.get::<Named>().unwrap().0, "early");
    modules.get_mut::<Named>().unwrap().0 = "renamed";
    assert_eq!(modules.get::<Named>().unwrap().0, "renamed");
    assert!(modules.get::<Broken>().is_none());
}

#[test]
fn an_error_holds_up_no_other_module() {
    let (mut modules, mut world) = (ModuleLoop::new(), World::default());
    modules.add(Named("before")).add(Broken).add(Named("after"));
    assert_eq!(modules.update(1.0, 1.0, &mut world).unwrap_err().to_string(), "no audio device");
    assert_eq!(modules.shutdown(&mut world).unwrap_err().to_string(), "no audio device");
    assert_eq!(world.take(), "before 1/1, after 1/1, after, before");
}
