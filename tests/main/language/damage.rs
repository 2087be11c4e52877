//! A damaged model or property gives an answer or an error, and never a panic.

use absorb::format::{Format, Reader};
use absorb::verify::Properties;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const MODELS: [&str; 3] = [
    include_str!("../../../examples/chains/cave.prism"),
    include_str!("../../../examples/chains/workshop.prism"),
    "dtmc const N = 3; global g : [0..N]; formula f = g + x > 2 ; module a x : [0..N]; b : bool;
     [go] !f -> 1 / ( x + 2 ) : ( x' = x + 1 ) & ( b' = !b ) + 1 - 1 / ( x + 2 ) : true ; [] f & g < N -> ( g' = min ( g + 1 , N ) ) ; endmodule
     module c = a [ x = y , b = d ] endmodule init g = 0 & x < 2 endinit label \"l\" = f ; rewards [go] b : pow ( 2 , x ) ; f : 0.5 ; endrewards",
];

const PROPERTIES: [&str; 6] = [
    "Pmax=? [ !\"init\" U[ 1 , 2 ] \"deadlock\" ]",
    "filter ( avg , Rmin=? [ C <= 3 ] / 2 , true )",
    "P >= 0.5 [ F^{rew{ 1 } <= 2 } ! \"init\" ] ? 1 : Rmax=? [ S ]",
    "Tmin=? [ F ! \"init\" ] * Smax=? [ \"init\" ]",
    "Rmax=? [ I = 2 ] - Rmax=? [ C ]",
    "Pmin=? [ X P > 0 [ G > 1 \"init\" ] ]",
];

const INSERTED: &str = "( ) [ ] { } 0 1 -1 0.5 1e400 9223372036854775807 / * - ^ ? : ; , & | ! = < true false x b N f g \" ' é log( floor( F U P T int bool ctmc mdp";

fn damaged(text: &str, random: &mut StdRng) -> String {
    let (mut words, inserted) =
        (Vec::from_iter(text.split(' ')), Vec::from_iter(INSERTED.split(' ')));
    for _ in 0..random.random_range(0..3) {
        let (at, new) = (random.random_range(0..words.len()), *inserted.choose(random).unwrap());
        match random.random_range(0..4) {
            0 => words[at] = "",
            1 => words.insert(at, new),
            2 => words[at] = words[random.random_range(0..words.len())],
            _ => words[at] = new,
        }
    }
    words.join(" ")
}

#[test]
fn damage_never_causes_a_panic() {
    let (random, file, mut answered) =
        (&mut StdRng::seed_from_u64(1), tempfile::NamedTempFile::new().unwrap(), 0);
    let reader = Reader::new().format(Format::Prism).state_limit(500);
    for _ in 0..std::env::var("ABSORB_DAMAGES").map_or(2000, |count| count.parse().unwrap()) {
        let [model, property] =
            [&MODELS[..], &PROPERTIES].map(|texts| damaged(texts.choose(random).unwrap(), random));
        std::fs::write(&file, &model).unwrap();
        let properties = Properties::new().reader(reader.clone()).property(&property);
        let check = || properties.verify_file(&file).map_err(|error| error.to_string()).is_ok();
        let is_answered = std::panic::catch_unwind(std::panic::AssertUnwindSafe(check));
        answered += usize::from(is_answered.unwrap_or_else(|_| panic!("{model}\n{property}")));
    }
    assert!(answered > 100);
}
