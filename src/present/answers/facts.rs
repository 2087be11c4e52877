//! What JSON says about the chain as a whole, before the records.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::json;

use super::answer::{Answer, Source};
use super::json::member;
use crate::analysis::table::Facts;
use crate::format::streamed::list;
use crate::{Chain, StateId};

impl Answer {
    /// A JSON object of all that is not a record, such as the chain's outcomes.
    pub fn facts(&self) -> String {
        let members =
            self.fact_members().into_iter().map(|(key, json)| format!("\"{key}\": {json}"));
        format!("{{{}}}", Vec::from_iter(members).join(", "))
    }

    /// Each fact's key and its JSON.
    pub(super) fn fact_members(&self) -> Vec<(String, String)> {
        let chain = match self.source() {
            Source::Chain(chain) => chain,
            Source::Detached { facts, .. } => return facts.clone(),
        };
        let mut facts =
            Vec::from_iter(chain.model.has_rates().then(|| ("continuous", member(&true))));
        match &self.table().facts {
            Facts::None | Facts::Policy(_) => {}
            Facts::Outcomes => facts.push(("outcomes", outcomes(chain))),
            Facts::Findings(findings) => {
                let classes = chain.classes().map(|class| {
                    let states = names(chain, class.states());
                    json!({"states": states, "closed": class.is_closed(), "period": class.period()})
                });
                let findings = findings.iter().map(|finding| {
                    let states = names(chain, finding.states.iter().copied());
                    json!({"kind": finding.kind, "states": states, "message": finding.message})
                });
                match &chain.model.choices {
                    Some(choices) => facts.extend([
                        ("state_count", member(&choices.state_count())),
                        ("action_count", member(&choices.action_count())),
                    ]),
                    None => facts.push(("classes", member(&list(classes)))),
                }
                facts.push(("absorbing", member(&absorbing_names(chain))));
                facts.push(("findings", member(&list(findings))));
            }
        }
        facts.into_iter().map(|(key, json)| (key.into(), json)).collect()
    }
}

fn outcomes(chain: &Chain) -> String {
    #[derive(Serialize)]
    struct Outcome<N, L> {
        name: N,
        states: L,
    }
    member(&list(chain.outcomes().map(|outcome| Outcome {
        name: chain.name(outcome.first()),
        states: list(outcome.states().map(|state| chain.name(state))),
    })))
}

pub(super) fn absorbing_names(chain: &Chain) -> Vec<Cow<'_, str>> {
    names(chain, chain.ids().filter(|state| chain.model.is_absorbing(state.position())))
}

fn names(chain: &Chain, states: impl Iterator<Item = StateId>) -> Vec<Cow<'_, str>> {
    states.map(|state| chain.name(state)).collect()
}
