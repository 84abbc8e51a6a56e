//! From a save to a scheduler: read, check, and only then replace.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};
use core::ops::Range;

use super::mail::LoadedMail;
use super::registry::{Insert, Listed};
use super::store::busy;
use super::{Outdated, Recovery, Registry, groups, keys};
use crate::protocol::WorldKind;
use crate::save::clock::check_clock;
use crate::save::context::LoadedWaits;
use crate::save::convert::Mirror;
use crate::save::record::Reader;
use crate::save::wire::{self, root, script};
use crate::save::{Error, ErrorKind, Save};
use crate::scheduler::image::{CoroutineImage, Header, Importer, Location, MAX_STARTS};
use crate::scheduler::{Group, Outcome, Scheduler};
use crate::time::Alarm;

const UNMAPPED: &str = "its coroutines belong to objects whose ids may differ here; load it with a map of those ids";

/// A save of a scheduler, read and not yet checked.
struct LoadedScheduler<'r, W, K: WorldKind<W>> {
    header: Header,
    /// Under `Order::ByType`, the scripts in the order each was first started.
    types: Vec<&'r dyn Listed<W, K>>,
    /// For each group, the name of the state machine that held it. Format 1 does not tell.
    #[cfg_attr(not(feature = "fsm"), expect(dead_code, reason = "there are no machines"))]
    tenants: Option<Vec<Option<String>>>,
    coroutines: Vec<Loaded<'r, W, K>>,
    waits: LoadedWaits,
}

/// One coroutine, read and not yet in the scheduler.
struct Loaded<'r, W, K: WorldKind<W>> {
    image: CoroutineImage,
    script: Option<&'r dyn Listed<W, K>>,
    call: Option<Insert<W, K>>,
    run: Option<Insert<W, K>>,
    /// Where its waits lie among those of [`LoadedWaits`].
    joins: Range<usize>,
    listeners: Range<usize>,
    receivers: Range<usize>,
    mail: Vec<LoadedMail>,
    outdated: Option<Outdated>,
    restart: Option<Insert<W, K>>,
}

impl<W, K: WorldKind<W>> Scheduler<W, K> {
    /// Replaces every coroutine, and the clocks, with those in `save`.
    ///
    /// The present coroutines are dropped as [`restore`](Self::restore) drops them, with no `finally` cleanup. No
    /// script runs until the next pass.
    ///
    /// # Errors
    ///
    /// If the save is corrupt, newer, outdated or from a scheduler with another tag, if it holds a script that is
    /// not in `registry` or that [`require_clone`](crate::SchedulerBuilder::require_clone) refuses, if its
    /// [owners](Self::new_owned_group) have to be mapped, or if this is called from inside a coroutine. The scheduler
    /// is then as it was.
    pub fn load(&self, save: &Save, registry: &Registry<W, K>) -> Result<(), Error> {
        self.load_with(save, registry, |_| Recovery::Fail).map(drop)
    }

    /// Like [`load`](Self::load), but asks `choose` about each coroutine that is outdated or not in `registry`.
    ///
    /// Returns those that were restarted or skipped, in start order.
    ///
    /// # Errors
    ///
    /// As `load`, except for the coroutines that `choose` recovers.
    pub fn load_with(
        &self,
        save: &Save,
        registry: &Registry<W, K>,
        choose: impl FnMut(&Outdated) -> Recovery,
    ) -> Result<Vec<Outdated>, Error> {
        let refuse_machines = |record: &mut Reader<'_>, _: &_| match record.has(root::MACHINES) {
            true => Err(Error::new(ErrorKind::WrongMachines, "pass them to `load_machines`, in place of this call")),
            false => Ok(()),
        };
        self.load_and(save, registry, choose, refuse_machines).map(|(recovered, ())| recovered)
    }

    /// `read_more` reads the rest of the outermost record, before anything changes. It is given the save's groups.
    pub(in crate::save) fn load_and<T>(
        &self,
        save: &Save,
        registry: &Registry<W, K>,
        mut choose: impl FnMut(&Outdated) -> Recovery,
        read_more: impl FnOnce(&mut Reader<'_>, &BTreeSet<Group>) -> Result<T, Error>,
    ) -> Result<(Vec<Outdated>, T), Error> {
        if self.is_busy() {
            return Err(busy());
        }
        let (loaded, more) = save.read(root::SCHEDULER, |record| {
            let loaded = read(record, registry)?;
            let groups = check(&loaded.header, &loaded.coroutines, &loaded.waits)?;
            Ok((loaded, read_more(record, &groups)?))
        })?;
        let LoadedScheduler { mut header, types, mut coroutines, waits, .. } = loaded;
        let (saved, own) = (header.tag, self.exported().tag());
        if saved != own {
            let detail = format!("its ids have the tag {saved}, and this scheduler's have the tag {own}");
            return Err(Error::new(ErrorKind::WrongTag, detail));
        }
        let checksum = save.checksum();
        if save.mapped_from.is_none()
            && header.groups.iter().any(|group| group.owner.is_some())
            && !self.wrote_save(checksum)
        {
            if !save.owners()?.is_empty() {
                return Err(Error::new(ErrorKind::Unmapped, UNMAPPED));
            }
            header.groups.iter_mut().for_each(|group| group.owner = None);
        }
        let recovered = coroutines.iter_mut().filter_map(|coroutine| coroutine.recover(&mut choose).transpose());
        let recovered = recovered.collect::<Result<_, _>>()?;
        if self.requires_clone() {
            require_clone(&coroutines)?;
        }
        #[cfg(feature = "fsm")]
        let groups = Vec::from_iter(header.groups.iter().map(|group| group.id));
        self.import(header, coroutines.len(), |importer| {
            types.iter().for_each(|script| importer.add_pool(script.pool(&self.pools())));
            self.fill(importer, coroutines, waits);
        })
        .map_err(|_| busy())?;
        if !self.recognise_save(checksum) {
            #[cfg(feature = "fsm")]
            for (index, group) in groups.into_iter().enumerate() {
                let tenant = loaded.tenants.as_ref().map(|tenants| tenants[index].as_deref());
                self.presume_tenant(group, |name| tenant.is_none_or(|tenant| tenant == Some(name)));
            }
        }
        Ok((recovered, more))
    }

    fn fill(&self, importer: &mut Importer, mut coroutines: Vec<Loaded<'_, W, K>>, waits: LoadedWaits) {
        let (pools, channels) = (&*self.pools(), self.channels());
        for coroutine in &mut coroutines {
            let location = Location {
                // One with no script is freed below, before anything asks for its pool.
                pool: coroutine.script.map_or(0, |script| script.pool(pools)),
                call: coroutine.call.take().map(|insert| insert(pools)),
                cell: coroutine.run.take().map(|insert| insert(pools)),
            };
            coroutine.image.stamp = self.has_hook().then_some(0);
            importer.add_coroutine(&coroutine.image, &location);
            for &(target, outcome) in &waits.joins[coroutine.joins.clone()] {
                importer.add_join(coroutine.image.id, target, outcome);
            }
            for &event in &waits.listeners[coroutine.listeners.clone()] {
                importer.add_listener(coroutine.image.id, event);
            }
            for &kind in &waits.receivers[coroutine.receivers.clone()] {
                importer.add_receiver(coroutine.image.id, kind);
            }
            for (kind, post) in coroutine.mail.drain(..) {
                importer.add_mail(coroutine.image.id, kind);
                post(self.mailboxes(), importer.slot_of(coroutine.image.id), importer.slots());
            }
        }
        // Last, so that their waiters are there to be told.
        for skipped in coroutines.iter().filter(|coroutine| coroutine.outdated.is_some()) {
            importer.stop(skipped.image.id);
        }
        for fill_channel in waits.events.into_values() {
            fill_channel(channels);
            importer.set_events_pending();
        }
    }
}

fn read<'r, W, K: WorldKind<W>>(
    record: &mut Reader<'_>,
    registry: &'r Registry<W, K>,
) -> Result<LoadedScheduler<'r, W, K>, Error> {
    let (mut saved, format) = (record.field::<wire::Scheduler>(root::SCHEDULER)?, record.save.patches.format);
    let tenants = (format > 1).then(|| saved.groups.iter_mut().map(|group| group.machine.take()).collect());
    let header = Header {
        tag: saved.tag,
        order: Mirror::from_wire(saved.order),
        clock: Mirror::from_wire(saved.clock),
        updated_frame: saved.updated_frame,
        next_start: saved.next_start,
        emitted: saved.emitted,
        ids: keys::from_wire(saved.next_ids, saved.shrunk_ids),
        groups: saved.groups.into_iter().map(groups::from_wire).collect(),
        group_ids: keys::from_wire(saved.next_groups, saved.shrunk_groups),
    };
    let saved_events = record.list(root::EVENTS)?.to_vec();
    record.save.waits.replace(LoadedWaits { emitted: header.emitted, saved_events, ..LoadedWaits::default() });
    let coroutines = record.list(root::COROUTINES)?.iter().enumerate().map(|(index, coroutine)| {
        let loaded = Reader::new(record.save, coroutine).and_then(|coroutine| Loaded::read(coroutine, registry));
        loaded.map_err(|error| error.at(format_args!("coroutine {} of the save", index + 1)))
    });
    let coroutines = coroutines.collect::<Result<_, _>>()?;
    let types = saved.types.iter().filter_map(|name| registry.get(name, format)).collect();
    Ok(LoadedScheduler { header, types, tenants, coroutines, waits: record.save.waits.take() })
}

impl<'r, W: 'static, K: WorldKind<W>> Loaded<'r, W, K> {
    fn read(mut record: Reader<'_>, registry: &'r Registry<W, K>) -> Result<Self, Error> {
        let waits = &record.save.waits;
        let (joins, listeners) = (waits.borrow().joins.len(), waits.borrow().listeners.len());
        let receivers = waits.borrow().receivers.len();
        let name: String = record.field(script::NAME)?;
        let image = CoroutineImage {
            id: record.field(script::ID)?,
            start: record.field(script::START)?,
            group: record.optional(script::GROUP)?,
            ended: record.optional(script::ENDED)?,
            paused: record.optional(script::PAUSED)?.unwrap_or(false),
            wait: record.optional(script::WAIT)?,
            lead: record.optional(script::AHEAD)?,
            birth: None,
            stamp: None,
        };
        let is_coherent = match image.wait {
            Some(_) => record.has(script::RUN) != record.has(script::SPAWNED) && image.ended.is_none(),
            None => record.has(script::CALL) && !image.paused && image.ended != Some(Outcome::Gone),
        };
        if !is_coherent {
            return Err(Error::corrupt("its status does not agree with its run and its call"));
        }
        let mut loaded = Self {
            image,
            script: registry.get(&name, record.save.patches.format),
            call: None,
            run: None,
            joins: joins..joins,
            listeners: listeners..listeners,
            receivers: receivers..receivers,
            mail: Vec::new(),
            outdated: None,
            restart: None,
        };
        let unread = record.clone();
        match loaded.read_script(record, &name) {
            Ok(()) => {
                let waits = waits.borrow();
                (loaded.joins.end, loaded.listeners.end) = (waits.joins.len(), waits.listeners.len());
                loaded.receivers.end = waits.receivers.len();
            }
            Err(error) if matches!(error.kind(), ErrorKind::Outdated | ErrorKind::Unregistered) => {
                let running = loaded.script.filter(|_| loaded.image.wait.is_some());
                loaded.restart = running.and_then(|script| script.load_restart(unread));
                loaded.image.lead = None;
                loaded.outdated =
                    Some(Outdated { id: loaded.image.id, name, error, can_restart: loaded.restart.is_some() });
                waits.borrow_mut().joins.truncate(joins);
            }
            Err(error) => return Err(error),
        }
        Ok(loaded)
    }

    fn read_script(&mut self, mut record: Reader<'_>, name: &str) -> Result<(), Error> {
        let script = self.script.ok_or_else(|| {
            Error::new(ErrorKind::Unregistered, "the save holds it; list it, or skip it with `load_with`")
                .in_function(name)
        })?;
        self.call = record.has(script::CALL).then(|| script.load_call(&mut record)).transpose()?;
        let mail = script.mail().read(&mut record).map_err(|error| error.in_function(name))?;
        self.run = self.image.wait.as_ref().map(|_| script.load_run(&mut record)).transpose()?;
        self.mail = mail;
        record.finish()
    }

    /// Asks `choose` what to do with it, if it is outdated. `self.outdated` stays set only if it is to be skipped.
    fn recover(&mut self, choose: &mut impl FnMut(&Outdated) -> Recovery) -> Result<Option<Outdated>, Error> {
        let Some(outdated) = self.outdated.clone() else { return Ok(None) };
        match (choose(&outdated), self.restart.take()) {
            (Recovery::Fail, _) => return Err(outdated.error),
            (Recovery::Restart, None) => {
                return Err(outdated
                    .error
                    .at("it cannot restart without its script and all its arguments, so skip it"));
            }
            (Recovery::Restart, run) => {
                (self.run, self.image.wait, self.outdated) = (run, Some(vec![Alarm::Always]), None)
            }
            (Recovery::Skip, _) => self.image.wait = Some(Vec::new()),
        }
        Ok(Some(outdated))
    }
}

/// Refuses whatever would make the import, or a later tick, panic or hang. Returns the ids of the groups.
fn check<W, K: WorldKind<W>>(
    header: &Header,
    coroutines: &[Loaded<'_, W, K>],
    waits: &LoadedWaits,
) -> Result<BTreeSet<Group>, Error> {
    check_clock(&header.clock)?;
    if !(0..=header.clock.time.frame).contains(&header.updated_frame) {
        return Err(Error::corrupt("`updated_frame` is not a frame that has begun"));
    }
    // No real game uses half of either range. Refusing more leaves the counters room to go on.
    if header.next_start.max(header.emitted >> 15) > MAX_STARTS / 2 {
        return Err(Error::corrupt("its count of starts or of events is absurd"));
    }
    keys::check("coroutine", header.tag, coroutines.iter().map(|coroutine| coroutine.image.id.0), &header.ids)?;
    keys::check("group", header.tag, header.groups.iter().map(|group| group.id.0), &header.group_ids)?;

    let groups = groups::check(&header.groups, &header.clock.time)?;
    let awaitable: BTreeSet<_> =
        coroutines.iter().map(|each| &each.image).filter(|each| each.ended.is_none()).map(|each| each.id).collect();
    let mut starts = BTreeSet::new();
    for Loaded { image: CoroutineImage { id, start, group, wait, lead, .. }, joins, .. } in coroutines {
        let corrupt = |detail: &str| Err(Error::corrupt(format_args!("coroutine {id} {detail}")));
        if *start > header.next_start || wait.is_some() && !(*start < header.next_start && starts.insert(start)) {
            return corrupt("has no place of its own in the start order");
        }
        if group.is_some_and(|group| !groups.contains(&group)) {
            return corrupt("is in a group that the save does not hold");
        }
        if lead.is_some_and(|lead| wait.is_none() || lead.frames.min(lead.scaled).min(lead.real) < 0) {
            return corrupt("is `ahead` by a negative time, or with no run");
        }
        for (target, outcome) in &waits.joins[joins.clone()] {
            if outcome.is_none() && (target == id || !awaitable.contains(target)) {
                return corrupt(&format!("waits on the dangling id {target}"));
            }
        }
    }
    Ok(groups)
}

fn require_clone<W: 'static, K: WorldKind<W>>(coroutines: &[Loaded<'_, W, K>]) -> Result<(), Error> {
    let mut held = coroutines.iter().filter(|coroutine| coroutine.outdated.is_none());
    match held.find_map(|coroutine| coroutine.script?.blocked_by()) {
        Some(name) => Err(Error::new(ErrorKind::NotClone, "write `#[coroutine(clone, save)]`").in_function(name)),
        None => Ok(()),
    }
}
