//! Something in a file that speaks against its plain reading.

use crate::message::fault::Fault;
use crate::{Remedy, Setting};

#[derive(Debug)]
pub(crate) struct Doubt {
    /// What was seen, with the remedies that give the other readings.
    sign: Fault,
    /// The remedy that gives the plain reading.
    plain: Remedy,
}

impl Doubt {
    /// `plain` says when the plain reading is right: "if they are two states".
    pub(crate) fn new(sign: Fault, plain: impl Into<String>) -> Self {
        Self::settled_by(sign, Remedy::using(Setting::on("as_is"), plain))
    }

    /// A doubt whose plain reading has an option of its own.
    pub(crate) fn settled_by(sign: Fault, plain: Remedy) -> Self {
        Self { sign, plain }
    }

    /// What was seen.
    pub(crate) fn statement(&self) -> &str {
        self.sign.statement()
    }

    /// The fault for a file whose plain reading has failed because of what was seen.
    pub(crate) fn into_sign(self) -> Fault {
        self.sign
    }

    /// Refuses the first doubt. The next few are named too, since one option waves them all through.
    pub(crate) fn refusal(doubts: Vec<Self>) -> Option<Fault> {
        let mut doubts = doubts.into_iter();
        let Self { sign, plain } = doubts.next()?;
        let others: Vec<_> = doubts.take(3).map(|other| other.statement().to_string()).collect();
        let sign = if others.is_empty() {
            sign
        } else {
            sign.aside(format!("also, {}", others.join("; ")))
        };
        Some(sign.with(plain))
    }

    /// Adds this doubt to a fault that it may have caused. The plain reading is not offered, since
    /// it has just failed.
    pub(crate) fn explain(&self, fault: Fault) -> Fault {
        fault.caused_by(&self.sign)
    }
}
