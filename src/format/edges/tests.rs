//! The quick paths read a list as the general one does, on any number of threads.

use std::ops::Range;

use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::move_list::MoveList;
use super::named_moves::NamedMoves;
use super::numbered_lines::add_numbered_lines;
use super::plain_line::LineLayout;
use super::plain_lines::{PlainLines, cut};
use crate::chain::model::Model;
use crate::format::readings::{plain_header, read_rows};
use crate::format::text::context::Context;
use crate::format::text::delimited::Delimited;
use crate::format::text::options::Options;
use crate::format::text::separators::NumberStyle;
use crate::format::text::tabular::{RowSource, Tabular};
use crate::message::fault::Parsed;
use crate::parallel::threads_for;

const NAMES: [fn(usize) -> String; 6] = [
    |state| state.to_string(),
    // On both sides of eight digits, and with leading zeros.
    |state| (state + 9_999_997).to_string(),
    |state| format!("{}{}", "0".repeat(state % 2), state / 2),
    |state| format!("room_{state}"),
    |state| format!("森{state}é"),
    |state| format!("\"({state}, 0)\""),
];

/// A weight, from a count and its row's total.
type Spelling = fn(f64, f64) -> String;

const WEIGHTS: [Spelling; 8] = [
    |count, _| format!("{count}"),
    |count, total| format!("{count}/{total}"),
    |count, total| format!("{:?}", count / total),
    |count, total| format!("{:.18e}", count / total),
    |count, total| format!("{:.6}", count / total),
    |count, total| format!("{:?}", (count / total) as f32),
    |count, total| format!("{:.5}%", 100.0 * count / total),
    // Too few places, so that rows miss 1.
    |count, total| format!("{:.2}", count / total),
];

/// An edge list of plain lines.
struct List {
    header: String,
    lines: Vec<String>,
    line_break: &'static str,
}

impl List {
    fn random(random: &mut StdRng, states: usize, spell: Spelling) -> Self {
        let name = NAMES.choose(random).unwrap();
        let mut moves = Vec::new();
        for from in 0..states {
            // Small counts give simple fractions, and large ones do not.
            let most = *[4, 4, 1_000_000_000].choose(random).unwrap();
            let mut counts = vec![1.0];
            counts.extend(
                (0..random.random_range(0..8)).map(|_| f64::from(random.random_range(0..most))),
            );
            let total = counts.iter().sum();
            for count in counts {
                let to = random.random_range(0..=states);
                let gold = *["0", "3", "-12", "0.25"].choose(random).unwrap();
                moves.push([
                    moves.len().to_string(),
                    name(from),
                    name(to),
                    spell(count, total),
                    gold.into(),
                ]);
            }
        }
        if random.random() {
            moves.shuffle(random);
        }
        let columns = [1..4, 1..4, 1..4, 0..4, 1..3, 1..5].choose(random).unwrap();
        let delimiter = [",", "\t"].choose(random).unwrap();
        Self {
            header: ["", "from", "to", "weight", "reward"][columns.clone()].join(delimiter),
            lines: moves.iter().map(|cells| cells[columns.clone()].join(delimiter)).collect(),
            line_break: ["\n", "\r\n"].choose(random).unwrap(),
        }
    }

    fn text(&self) -> String {
        [&self.header, &self.lines.join(self.line_break), ""].join(self.line_break)
    }

    /// What the general path makes of the list. A space after its first line turns the others off.
    fn read_generally(&self, options: &Options) -> String {
        let text = self.text().replacen(&self.lines[0], &format!("{} ", self.lines[0]), 1);
        let (plain, list) = read_in_parts(&text, 1, options);
        assert_eq!((plain.start, list.moves.names.len()), (plain.end, 0));
        read_whole(&text, options)
    }
}

fn on_threads(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

fn random_options(random: &mut StdRng) -> Options {
    let [transpose, normalize, literal] = [(); 3].map(|()| random.random_bool(0.2));
    Options { transpose, normalize, literal, ..Options::default() }
}

/// Everything about a reading, down to each row's scale and the line of a fault.
fn outcome(text: &str, model: Parsed<Model>, context: &Context) -> String {
    match model {
        Ok(model) => {
            let states: Vec<_> = (0..model.len())
                .map(|state| (model.names.get(state), model.scale(state)))
                .collect();
            format!(
                "{:?} {:?} {states:?} {:?} {:?}",
                context.notes, model.kind, model.rows, model.rewards
            )
        }
        Err(fault) => format!("{:?}", fault.into_error(None, text)),
    }
}

fn read_whole(text: &str, options: &Options) -> String {
    let (file, mut context) = (Delimited::new(text), Context::new(options));
    let model = read_rows(&file, &mut context);
    outcome(text, model, &context)
}

/// The span of the lines that the quick paths take, and their moves.
fn read_in_parts(text: &str, parts: usize, options: &Options) -> (Range<usize>, MoveList) {
    let file = Delimited::new(text);
    let rows = Tabular::new(&file, &[]).unwrap();
    let header = plain_header(&rows, options).unwrap();
    let mut list = MoveList::new(&rows, &header, None, &mut Context::new(options)).unwrap();
    let layout =
        LineLayout::of(file.delimiter, file.number_style(), &header, &list.columns).unwrap();
    let body = header.moves[0].at;
    let plain =
        PlainLines::read_parts(text, cut(text, body, parts), &layout, &|| list.blank(options));
    list.start_with(plain.moves);
    (body..plain.end, list)
}

#[test]
fn plain_lines_in_any_number_of_parts_read_as_the_general_ones() {
    let mut random = StdRng::seed_from_u64(1);
    let mut outcomes = String::new();
    for &spell in WEIGHTS.iter().cycle().take(800) {
        let (states, parts) = (random.random_range(1..12), random.random_range(1..7));
        let (list, options) =
            (List::random(&mut random, states, spell), random_options(&mut random));
        let (text, mut context) = (list.text(), Context::new(&options));
        let (plain, moves) = read_in_parts(&text, parts, &options);
        assert_eq!(plain.end, text.len(), "{text}");
        let quick = outcome(&text, moves.finish(&|_| None, &mut context), &context);
        assert_eq!(quick, list.read_generally(&options), "{text}");
        outcomes += &quick;
    }
    for kind in ["Counts", "simple fractions", "scaled to fit", "kept exactly", "not 1"] {
        assert!(outcomes.contains(kind), "{kind}");
    }
}

#[test]
fn large_lists_read_alike_on_any_number_of_threads() {
    let mut random = StdRng::seed_from_u64(2);
    for spell in WEIGHTS {
        let (mut list, options) = (List::random(&mut random, 18_000, spell), Options::default());
        // The part with this comment stops there, and those after it are dropped.
        if random.random() {
            list.lines.insert(random.random_range(1..list.lines.len()), "# checked".into());
        }
        let text = list.text();
        let general = on_threads(1).install(|| list.read_generally(&options));
        on_threads(3).install(|| {
            // No stage counts less work than this for a line, so each is shared.
            assert_eq!(threads_for(4 * list.lines.len()), 3);
            assert_eq!(
                read_in_parts(&text, 3, &options).0.end,
                text.find('#').unwrap_or(text.len())
            );
            assert!(read_whole(&text, &options) == general, "{}", list.lines[0]);
        });
    }
}

#[test]
fn the_note_names_the_first_rounded_weight_on_any_number_of_threads() {
    let mut text = String::from("from,to,weight\n0,0,0.123456\n0,1,0.876544\n");
    for state in 1..40_000 {
        text += &format!("{state},0,0.234567\n{state},1,0.765433\n");
    }
    on_threads(3).install(|| {
        assert_eq!(threads_for(4 * text.lines().count()), 3);
        assert!(read_whole(&text, &Options::default()).contains("weights such as 0.123456 look"));
    });
}

#[test]
fn numbered_lines_end_at_any_other_name_or_weight() {
    let numbered = "0,1,2\n0,1234567,1234567\r\n7654321,0,0.25\n1,1,2.5e-07\n1,2,12345678\n";
    for other in
        ["01,1,1", "1,01,1", "1,12345678,1", "1,a,1", "1,1,1/2", "1,1,-1", "1,1,1,", "1;1;1"]
    {
        let text = format!("{numbered}{other}\n{numbered}");
        let mut moves = NamedMoves::new(&Options::default());
        assert_eq!(
            add_numbered_lines(&mut moves, &text, 0, b',', NumberStyle::LikelyPoint),
            numbered.len(),
            "{other}"
        );
    }
}

#[test]
fn a_line_with_a_rule_of_its_own_is_not_plain() {
    let others = [
        "from;to;1",
        "# a;b;1",
        "'=a;b;1",
        "a ;b;1",
        "a;\u{a0}b;1",
        "a;;1",
        "Total;;1",
        "a;b;",
        "a;b;2.000",
        "a;b;0,5",
        "a;b;-1",
        "a;b;1;",
        "\"a\"\"b\";b;1",
        "\"a\nb;c;1\n\";b;1",
    ];
    for other in others {
        let plain = "from;to;weight\na;b;1\n\n\"a;b\";a;1\n";
        let text = format!("{plain}{other}\n{}", "b;a;1\n".repeat(4));
        for parts in 1..12 {
            assert_eq!(
                read_in_parts(&text, parts, &Options::default()).0.end,
                plain.len(),
                "{other}"
            );
        }
    }
}

#[test]
fn the_repeats_of_a_move_keep_their_own_rewards() {
    for text in [
        "from,to,weight,gold\n1,2,1,10\n1,2.0,3,-2\n1,2,0,99\n1,2,4,",
        "from,to,percent,gold\n1,2,12.5,10\n1,2,37.5,-2\n1,2,50,0",
        "from,to,weight,gold\n1,2,1,10\n1,1,-8,99\n1,2,3,-2\n1,2,4,0",
        r#"[{"from":1,"to":2,"n":1,"gold":10},{"from":1,"to":2,"n":3,"gold":-2},{"from":1,"to":2,"n":4}]"#,
    ] {
        let chain: crate::Chain = text.parse().unwrap();
        let repeats = chain.model.rewards[0].repeats(0, 1).iter();
        let repeats: Vec<_> =
            repeats.map(|one| format!("{} of {}", one.share, one.amount)).collect();
        assert_eq!(repeats, ["1/8 of 10", "3/8 of -2", "1/2 of 0"], "{text}");
    }
}
