//! The options of `best`.

use serde::Deserialize;

use crate::analysis::number_list::GivenNumber;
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

    /// A state or label to reach; may be repeated. Alone, the objective is the chance of that
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) target: Vec<StateSet>,

    /// A state or label that must not come first; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) avoid: Vec<StateSet>,

    /// The objective is the mean number of steps until the target, or else until an absorbing state
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) steps: bool,

    /// The objective is the expected total of this reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) reward: Option<String>,

    /// Pay this reward once, for the state in which a run stops; it adds to the reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) payoff: Option<String>,

    /// Count only the first K moves
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", allow_negative_numbers = true))]
    pub(crate) within: Option<GivenNumber>,

    /// Weigh each move by 1/(1 + R) of the one before
    #[cfg_attr(feature = "cli", arg(long, value_name = "R", allow_hyphen_values = true))]
    pub(crate) discount_rate: Option<GivenNumber>,

    /// Weigh each move by F of the one before
    #[cfg_attr(feature = "cli", arg(long, value_name = "F", allow_hyphen_values = true))]
    #[cfg_attr(feature = "cli", arg(conflicts_with = "discount_rate"))]
    pub(crate) discount_factor: Option<GivenNumber>,

    /// The objective is the reward's long-run mean for one move
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) long_run: bool,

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
