//! The options of `best`.

use serde::Deserialize;

use crate::analysis::ObjectiveOptions;
use crate::analysis::state_set::StateSet;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(group = clap::ArgGroup::new("aim").required(true)))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BestOptions {
    /// Make the objective as large as possible
    #[cfg_attr(feature = "cli", arg(long, group = "aim"))]
    pub(crate) max: bool,

    /// Make it as small as possible
    #[cfg_attr(feature = "cli", arg(long, group = "aim"))]
    pub(crate) min: bool,

    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(rename = "..objective", alias = "objective")]
    pub(crate) objective: ObjectiveOptions,
    /// A state or label in which a second player chooses, who wants the opposite; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) opponent: Vec<StateSet>,

    /// Also give the value of taking each action first, and the best ones after it
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) actions: bool,

    /// Whether the answer holds the policy of every state, and not only the actions at the starts.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub(crate) whole_policy: bool,
}
