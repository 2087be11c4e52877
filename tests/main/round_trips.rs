//! Each format reads back what it wrote, and no text makes a reader panic.

use absorb::format::{Format, Reader, write};
use absorb::{Builder, Chain, WeightKind};
use proptest::prelude::*;

use crate::support::{chains, nth, number, seeded, transitions};

fn written(chain: &Chain, format: Format) -> (Vec<u8>, Option<String>) {
    let mut bytes = Vec::new();
    let note = write(chain, format, &mut bytes).unwrap();
    (bytes, note.map(|note| note.to_string()))
}

fn names(chain: &Chain) -> Vec<String> {
    chain.states().map(String::from).collect()
}

fn named_chains() -> impl Strategy<Value = Chain> {
    let words = [
        "=1+1", "-1", "'=x", "Total", "from", "to", "Source", "Target", "# a", "#", "", "1,5",
        "NA", "森", "1", "2", "A", "a", "state", "(0, 1)", "[[1]]",
    ];
    let name = prop_oneof![
        prop::sample::select(words.to_vec()).prop_map(String::from),
        "[ -~\t\n]{0,4}[!-~]"
    ];
    chains(27, 70).prop_flat_map(move |chain| {
        let names = prop::collection::btree_set(name.clone(), chain.state_count())
            .prop_map(Vec::from_iter)
            .prop_shuffle();
        names.prop_map(move |names| chain.clone().with_names(names).unwrap())
    })
}

/// Few enough to repeat, with leading zeros, and on both sides of eight digits.
fn numeral() -> impl Strategy<Value = String> {
    prop_oneof![4 => "[0-3]{1,2}", 1 => "[01]23456[78]{0,3}"]
}

fn with_extras(chain: Chain) -> Chain {
    let (first, last) = (nth(&chain, 0), nth(&chain, chain.state_count() - 1));
    let end = chain.successors(first).last().unwrap_or(first);
    let chain = chain
        .with_start([(first, 1), (last, 2)])
        .unwrap()
        .with_state_reward("gold", [(first, number("-3/7"))]);
    chain.unwrap().with_transition_reward("gold", [(first, end, 5)]).unwrap()
}

/// Few states, so that moves repeat, and each repeat with rewards of its own.
fn with_repeats(kind: WeightKind) -> impl Strategy<Value = Chain> {
    let line = (0..3_usize, 0..4_usize, 1..9_u32, 1..5_u32, -2..3_i32, 0..2_i32);
    prop::collection::vec(line, 1..12).prop_map(move |lines| {
        let mut builder = Builder::of(kind);
        let states = ["0", "1", "2", "3"].map(|name| builder.state(name));
        for (from, to, top, bottom, gold, gems) in lines {
            let bottom = if kind == WeightKind::Rates { bottom } else { 1 };
            let weight = number(&format!("{top}/{bottom}"));
            let added = builder.add_move(states[from], states[to], weight).unwrap();
            added.reward("gold", gold).unwrap().reward("gems", gems).unwrap();
        }
        builder.finish().unwrap()
    })
}

fn mean_time(chain: &Chain) -> String {
    chain.absorption().from(0).unwrap().steps().to_string()
}

/// A reward whose only amounts are at the end is refused, and no run earns it.
fn gold(chain: &Chain, start: usize) -> String {
    match chain.absorption().reward("gold").from(nth(chain, start)) {
        Err(refusal) if refusal.to_string().contains("payoff") => "0".into(),
        answer => answer.unwrap().reward().unwrap().to_string(),
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn json_loses_nothing(chain in named_chains().prop_map(with_extras)) {
        let (bytes, note) = written(&chain, Format::Json);
        let back = Reader::new().read(&bytes).unwrap().chain;
        prop_assert_eq!((transitions(&back), back.start(), note), (transitions(&chain), chain.start(), None));
        prop_assert_eq!(&written(&back, Format::Json).0, &bytes);
        prop_assert_eq!(written(&serde_json::from_slice(&bytes).unwrap(), Format::Json).0, bytes);
    }

    #[test]
    fn json_keeps_rates_and_repeats(chain in prop_oneof![with_repeats(WeightKind::Counts), with_repeats(WeightKind::Rates)]) {
        let (bytes, note) = written(&chain, Format::Json);
        let back = Reader::new().read(&bytes).unwrap().chain;
        prop_assert_eq!((format!("{back:?}"), back.weight_kind(), note), (format!("{chain:?}"), chain.weight_kind(), None));
        prop_assert_eq!(written(&back, Format::Edges), written(&chain, Format::Edges));
        let text = String::from_utf8(bytes).unwrap();
        prop_assert_eq!(text.contains(r#""version": 2"#), text.contains("share") || text.contains("continuous"));
    }

    #[test]
    fn an_edge_list_keeps_repeats(chain in with_repeats(WeightKind::Counts)) {
        let sorted_lines = |chain: &Chain| {
            let text = String::from_utf8(written(chain, Format::Edges).0).unwrap();
            let mut lines: Vec<_> = text.lines().map(String::from).collect();
            lines.sort();
            lines
        };
        let back = Reader::new().read(&written(&chain, Format::Edges).0).unwrap().chain;
        prop_assert_eq!(sorted_lines(&back), sorted_lines(&chain));
        prop_assert_eq!(gold(&back, back.index(0).unwrap().position()), gold(&chain, 0));
    }

    #[test]
    fn model_checkers_keep_rates(chain in with_repeats(WeightKind::Rates)) {
        let chain = chain.with_state_reward("gold", [(0, 7)]).unwrap();
        let [drn, tra] = [Format::Drn, Format::Tra].map(|format| Reader::new().read(&written(&chain, format).0).unwrap().chain);
        prop_assert_eq!((drn.weight_kind(), tra.weight_kind()), (WeightKind::Rates, WeightKind::Rates));
        prop_assert_eq!((mean_time(&drn), mean_time(&tra), gold(&drn, 0)), (mean_time(&chain), mean_time(&chain), gold(&chain, 0)));
    }

    #[test]
    fn matrices_and_edge_lists_keep_rates(chain in with_repeats(WeightKind::Rates)) {
        // A matrix has no place for a loop, and an edge list has its own order.
        let rates = |chain: &Chain, with_loops: bool| {
            let mut rates = Vec::new();
            for from in chain.ids() {
                let moves = chain.weights(from).filter(|&(to, _)| with_loops || to != from);
                rates.extend(moves.map(|(to, rate)| format!("{} {} {rate}", chain.name(from), chain.name(to))));
            }
            rates.sort();
            (chain.weight_kind(), chain.state_count(), rates)
        };
        prop_assume!(!rates(&chain, false).2.is_empty());
        for format in [Format::Table, Format::Literal] {
            let back = Reader::new().read(&written(&chain, format).0).unwrap().chain;
            prop_assert_eq!(rates(&back, true), rates(&chain, false));
        }
        let back = Reader::new().as_is(true).read(&written(&chain, Format::Edges).0).unwrap().chain;
        prop_assert_eq!(rates(&back, true), rates(&chain, true));
        prop_assert_eq!(gold(&back, back.index(0).unwrap().position()), gold(&chain, 0));
    }

    #[test]
    fn a_table_keeps_names_and_order(chain in named_chains()) {
        let (bytes, note) = written(&chain, Format::Table);
        let back = Reader::new().as_is(true).read(&bytes).unwrap().chain;
        prop_assert_eq!((names(&back), transitions(&back), note), (names(&chain), transitions(&chain), None));
    }

    #[test]
    fn an_edge_list_keeps_moves_and_rewards_and_owns_up_to_order(chain in named_chains().prop_map(with_extras)) {
        let (bytes, note) = written(&chain, Format::Edges);
        let back = Reader::new().as_is(true).read(&bytes).unwrap().chain;
        prop_assert_eq!(note.unwrap().contains("order"), names(&back) != names(&chain));
        let places: Vec<_> = names(&chain).iter().map(|name| back.index(name).unwrap().position()).collect();
        let matrix = transitions(&back);
        let matrix: Vec<Vec<_>> = places.iter().map(|&i| places.iter().map(|&j| matrix[i][j].clone()).collect()).collect();
        prop_assert_eq!((matrix, gold(&back, places[0])), (transitions(&chain), gold(&chain, 0)));
    }

    #[test]
    fn numbered_formats_keep_the_moves(chain in chains(8, 70).prop_map(with_extras)) {
        for format in [Format::Drn, Format::Tra, Format::Literal] {
            let back = Reader::new().read(&written(&chain, format).0).unwrap().chain;
            prop_assert_eq!(transitions(&back), transitions(&chain));
            if format == Format::Drn {
                prop_assert_eq!(gold(&back, 0), gold(&chain, 0));
            }
        }
    }

    /// A space at the end of each line turns the quick paths off.
    #[test]
    fn quick_paths_read_as_the_general_ones(chain in prop_oneof![chains(8, 70), named_chains()], as_counts: bool) {
        let names = names(&chain).into_iter().enumerate().map(|(state, name)| name.replace(['\n', '(', '[', '{', ';', '|', '\t'], "") + &state.to_string());
        let moves = if as_counts { chain.clone() } else { Chain::from_probabilities(transitions(&chain)).unwrap() };
        let chain = moves.clone().with_names(names).unwrap_or(moves);
        for format in [Format::Edges, Format::Drn] {
            let text = String::from_utf8(written(&chain, format).0).unwrap();
            let [quick, general] = [text.clone(), text.replace('\n', " \n")].map(|text| text.parse::<Chain>().unwrap());
            prop_assert_eq!(written(&quick, Format::Json), written(&general, Format::Json));
        }
    }

    #[test]
    fn numbered_lines_read_as_the_general_ones(
        lines in prop::collection::vec((numeral(), prop::collection::vec((numeral(), numeral()), 1..4)), 1..12),
        delimiter in "[,;\t]",
        end in "\r?\n",
    ) {
        let moves = lines.iter().flat_map(|(from, moves)| moves.iter().map(move |(to, weight)| [from.as_str(), to, weight]));
        let text: String = [["from", "to", "weight"]].into_iter().chain(moves).map(|cells| cells.join(&delimiter) + "\n").collect();
        let [quick, general] = [end.as_str(), " \n"].map(|end| text.replace('\n', end).parse::<Chain>().unwrap());
        prop_assert_eq!(written(&quick, Format::Json), written(&general, Format::Json));
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn damaged_files_never_panic(
        chain in prop_oneof![2 => chains(3, 4).prop_map(with_extras), 1 => with_repeats(WeightKind::Rates).prop_filter("it moves", |chain| chain.transient().count() > 0)],
        format in prop::sample::select(vec![Format::Json, Format::Literal, Format::Table, Format::Edges, Format::Drn, Format::Tra]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..8_usize, "[]\\[{}\",;:\n\t #/.e%0-9é-]{0,3}"), 1..4),
    ) {
        let mut bytes = written(&chain, format).0;
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..(start + removed).min(bytes.len()), inserted.bytes());
        }
        match Reader::new().read(&bytes) {
            Ok(loaded) => prop_assert!(loaded.chain.absorption().all().is_ok()),
            Err(error) => prop_assert!(matches!(error, absorb::Error::Format { .. }), "{}", error),
        }
    }
}
