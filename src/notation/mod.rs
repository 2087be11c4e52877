//! Numbers and expressions as they are written, in a file or in a question's options.

pub(crate) mod digits;
pub(crate) mod expression;
pub(crate) mod flaw;
pub(crate) mod numeral;
pub(crate) mod printed;
pub(crate) mod short;
pub(crate) mod shortest;
pub(crate) mod values;
