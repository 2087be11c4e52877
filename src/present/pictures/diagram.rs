//! What a diagram shows: the states of a small chain, or the classes of a large one.

use std::collections::{BTreeMap, BTreeSet};

use super::weights::written_alike;
use crate::chain::choices::Choices;
use crate::message::quoting::printable;
use crate::{AnyChain, Chain, Class, Formula, Process, StateId};

/// Past either limit, states give way to classes, and then classes to groups of them.
const MAX_NODES: usize = 24;
const MAX_ARROWS: usize = 72;

/// How many groups of transient classes and of outcomes there are then.
const GROUPS: usize = 6;

const MAX_LABEL: usize = 28;

/// A rate can look just like a probability, so a picture with rates says so.
pub(super) const RATES_CAPTION: &str = "the numbers are rates";

#[derive(Debug)]
pub(super) struct Node {
    pub(super) label: String,
    /// A second line.
    pub(super) detail: Option<String>,
    /// The word for a start, with its chance if the start is random.
    pub(super) start: Option<String>,
    pub(super) is_absorbing: bool,
    /// Whether it is an action of a decision process, and no state.
    pub(super) is_action: bool,
    /// Its place in [`Diagram::classes`].
    pub(super) class: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Arrow {
    pub(super) from: usize,
    pub(super) to: usize,
    /// Empty for an arrow out of several states, which has no one probability or rate.
    pub(super) label: String,
}

/// A drawing of a chain. Past 24 states or 72 moves it shows classes, and past 24 classes, groups of
/// them.
#[derive(Debug)]
pub struct Diagram {
    pub(super) nodes: Vec<Node>,
    pub(super) arrows: Vec<Arrow>,
    /// For each class of several states, whether it is closed.
    pub(super) classes: Vec<bool>,
    pub(super) has_rates: bool,
    remark: Option<String>,
}

impl Diagram {
    /// What the nodes are, if they are not single states.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// The diagram of a chain or a decision process, with its own start marked.
    pub fn new(chain: &impl AnyChain) -> Self {
        let chain = chain.inner();
        match &chain.model.choices {
            Some(choices) => Self::of_process(chain, choices),
            None if chain.model.steps.is_some() => {
                let first = Self::of_chain(&Chain::from_model(chain.model.step(0)));
                let remark = "The chain changes with time, and this is its first step.";
                Self {
                    remark: Some(
                        first
                            .remark
                            .as_ref()
                            .map_or(remark.into(), |own| format!("{remark} {own}")),
                    ),
                    ..first
                }
            }
            None => Self::of_chain(chain),
        }
    }

    /// Each action is a node between its state and its moves. A large process is drawn as a random player's chain is.
    fn of_process(chain: &Chain, choices: &Choices) -> Self {
        let (states, moves) = (chain.ids().map(|state| vec![state]), choices.moves());
        let is_small = states.len() + choices.action_count() <= 2 * MAX_NODES
            && choices.action_count() + choices.weights().len() <= 2 * MAX_ARROWS;
        if !is_small && let Ok(random) = (Process { chain: chain.clone() }).uniform() {
            let (mut diagram, actions) = (Self::of_chain(&random), choices.action_count());
            diagram.arrows.iter_mut().for_each(|arrow| arrow.label.clear());
            let own = format!(
                "With {actions} actions, an arrow only shows that some action can make that move."
            );
            diagram.remark =
                Some(diagram.remark.into_iter().fold(own, |own, other| format!("{own} {other}")));
            return diagram;
        }
        let mut diagram = Self::of_groups(chain, states.collect(), None);
        for (state, node) in diagram.nodes.iter_mut().enumerate() {
            node.is_absorbing = choices.is_absorbing(state);
        }
        for choice in (0..choices.len()).filter(|&choice| {
            !choices.is_absorbing(choices.owner(choice))
                || choices.of(choices.owner(choice)).len() > 1
        }) {
            let (label, node) = (
                cut(&shown(choices.actions.get(choice).unwrap_or_default()), MAX_LABEL),
                diagram.nodes.len(),
            );
            diagram.nodes.push(Node {
                label,
                detail: None,
                start: None,
                is_absorbing: false,
                is_action: true,
                class: None,
            });
            diagram.arrows.push(Arrow {
                from: choices.owner(choice),
                to: node,
                label: String::new(),
            });
            let chance = |entry| {
                Formula::from(choices.weights().get(entry)) / Formula::from(choices.total(choice))
            };
            let chances = labels(Vec::from_iter(moves.span(choice).map(chance)).iter());
            diagram.arrows.extend(
                moves.columns(choice).iter().zip(chances).map(|(&to, label)| Arrow {
                    from: node,
                    to: to as usize,
                    label,
                }),
            );
        }
        diagram
    }

    fn of_chain(chain: &Chain) -> Self {
        let states = chain.ids();
        let arrows: usize = states.clone().map(|state| chain.successors(state).len()).sum();
        if states.len() <= MAX_NODES && arrows <= MAX_ARROWS {
            return Self::of_groups(chain, states.map(|state| vec![state]).collect(), None);
        }
        let size =
            format!("With {} states and {arrows} moves, the chain is drawn as", states.len());
        if chain.classes().count() <= MAX_NODES {
            let classes = chain.classes().map(|class| class.states().collect()).collect();
            let remark =
                format!("{size} its classes: sets of states that can all reach each other.");
            let diagram = Self::of_groups(chain, classes, Some(remark));
            if diagram.arrows.len() <= MAX_ARROWS {
                return diagram;
            }
        }
        let remark = format!("{size} groups of classes, in the order that a run can meet them.");
        Self::of_groups(chain, stages(chain), Some(remark))
    }

    fn of_groups(chain: &Chain, groups: Vec<Vec<StateId>>, remark: Option<String>) -> Self {
        let mut node_of = vec![0; chain.state_count()];
        let (mut nodes, mut classes) = (Vec::new(), Vec::<Class>::new());
        for (node, states) in groups.iter().enumerate() {
            states.iter().for_each(|&state| node_of[state.position()] = node);
            let class = chain.class_of(states[0]);
            let is_class = class.states().len() > 1 && states.len() <= class.states().len();
            let known = classes.iter().position(|known| known.first() == class.first());
            let place = is_class.then(|| known.unwrap_or(classes.len()));
            classes.extend((is_class && known.is_none()).then_some(class));
            nodes.push(Node {
                label: cut(&shown(&chain.name(states[0])), MAX_LABEL),
                detail: (states.len() > 1).then(|| format!("and {} more", states.len() - 1)),
                start: None,
                is_action: false,
                is_absorbing: class.is_closed() && !is_class,
                class: place,
            });
        }
        let starts = by_node(
            chain.start().into_iter().map(|(state, share)| (state.position(), share.into())),
            &node_of,
        );
        for (&node, chance) in starts.keys().zip(labels(starts.values())) {
            let is_certain = starts.len() == 1;
            nodes[node].start =
                Some(if is_certain { "start".into() } else { format!("start {chance}") });
        }
        let moving = groups.iter().enumerate().filter(|&(from, _)| !nodes[from].is_absorbing);
        let arrows =
            moving.flat_map(|(from, states)| arrows(chain, from, states, &node_of)).collect();
        let classes = classes.iter().map(Class::is_closed).collect();
        Self { nodes, arrows, classes, has_rates: chain.model.has_rates(), remark }
    }
}

/// The arrows out of the node `from`, which holds some `states`.
fn arrows(chain: &Chain, from: usize, states: &[StateId], node_of: &[usize]) -> Vec<Arrow> {
    let &[state] = states else {
        let ends = states.iter().flat_map(|&state| chain.successors(state));
        let ends: BTreeSet<_> =
            ends.map(|to| node_of[to.position()]).filter(|&to| to != from).collect();
        return ends.into_iter().map(|to| Arrow { from, to, label: String::new() }).collect();
    };
    let weights = match chain.model.has_rates() {
        true => by_node(chain.model.given_weights(state.position()), node_of),
        false => by_node(chain.model.chances(state.position()), node_of),
    };
    let labelled = weights.keys().zip(labels(weights.values()));
    labelled.map(|(&to, label)| Arrow { from, to, label }).collect()
}

fn labels<'a>(weights: impl Iterator<Item = &'a Formula> + Clone) -> Vec<String> {
    let numbers: Vec<_> = weights.clone().filter_map(Formula::as_fraction).collect();
    let mut numbers = written_alike(numbers.iter()).into_iter();
    let label = |weight: &Formula| match weight.constant() {
        Some(_) => numbers.next().unwrap_or_default(),
        None => cut(&format!("{weight:#}"), MAX_LABEL),
    };
    weights.map(label).collect()
}

/// Some states' weights, summed over each node.
fn by_node(
    weights: impl Iterator<Item = (usize, Formula)>,
    node_of: &[usize],
) -> BTreeMap<usize, Formula> {
    let mut sums = BTreeMap::new();
    for (state, weight) in weights {
        *sums.entry(node_of[state]).or_default() += &weight;
    }
    sums
}

/// Transient classes in stages by their distance from the end, and then the outcomes.
fn stages(chain: &Chain) -> Vec<Vec<StateId>> {
    let mut distances = vec![0; chain.state_count()];
    let transient: Vec<_> =
        chain.classes_from_the_end().filter(|class| !class.is_closed()).collect();
    for class in &transient {
        let beyond = class
            .states()
            .flat_map(|state| chain.successors(state))
            .map(|to| distances[to.position()])
            .max();
        class.states().for_each(|state| distances[state.position()] = beyond.unwrap_or(0) + 1);
    }
    let farthest = distances.iter().copied().max().unwrap_or(0);
    let mut groups = vec![Vec::new(); 2 * GROUPS];
    for state in chain.transient() {
        groups[(farthest - distances[state.position()]) * GROUPS / farthest].push(state);
    }
    for (number, outcome) in chain.outcomes().enumerate() {
        groups[GROUPS + number.min(GROUPS - 1)].extend(outcome.states());
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// A name with at most so many characters, and an ellipsis for any others.
pub(crate) fn cut(name: &str, most: usize) -> String {
    match name.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}

/// A name as it may stand in a picture. XML has no way to write the two non-characters.
pub(crate) fn shown(name: &str) -> String {
    printable(name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
