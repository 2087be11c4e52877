//! Rates from a log of the exact times of changes: the number of each move over the time spent in its state.

use dashu_ratio::RBig;
use foldhash::HashMap;

use crate::chain::model::Model;
use crate::message::quoting::Quoted;
use crate::{Builder, Error, Remedy, Result, WeightKind};

#[derive(Default)]
pub(super) struct Stays {
    /// By the name of the state.
    times: HashMap<String, RBig>,
}

impl Stays {
    pub(super) fn set(&mut self, state: &str, time: RBig) {
        self.times.insert(state.into(), time);
    }

    /// A line that repeats its state is no move, and only shows that the stay went on.
    pub(super) fn rates(&self, counts: &Model) -> Result<Model> {
        let mut builder = Builder::of(WeightKind::Rates);
        for from in 0..counts.len() {
            let name = counts.names.get(from);
            for (to, count) in counts.rows.row(from).filter(|&(to, _)| to != from) {
                let Some(time) = self.times.get(&*name).filter(|time| !time.is_zero()) else {
                    let reason = format!(
                        "{} is left, but no time is spent in it, so it has no rate",
                        Quoted(&name)
                    );
                    return Err(Error::unsuitable(
                        reason,
                        Remedy::edit("give its lines finer times, or leave them out"),
                    ));
                };
                builder.edges.push(from, to, RBig::from(count) / time);
            }
        }
        builder.finish_named(counts.names.clone())
    }
}
