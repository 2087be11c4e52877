//! What a model means, and what is refused.

use absorb::format::{Format, Reader, write};
use absorb::{AnyChain, Chain, Process, VariableValue};

use super::exact;

const STILL: &str = "dtmc module m x : [0..3] init 2; [] true -> true; endmodule";

#[test]
fn expressions_have_the_manuals_meaning() {
    for (expression, expected) in [
        ("-2^2 + 2^3^2", "68"),
        ("2 - -x * 3 / 4", "7/2"),
        ("round(-2.5) + ceil(-1/2) + floor(-1/2) + mod(-7, x + 1)", "-1"),
        ("false => false => false", "true"),
        ("x = 1 <=> x = 3 <=> x != 2", "false"),
        ("!x = 2 | 1 < x & 3 >= x", "true"),
        ("x = 0 ? 1/x : x = 1 ? 5 : x = 2 ? 0.5 : 7", "1/2"),
        ("func(max, x, 1e-3, .5)", "2"),
        ("pow(8/27, 2/3) + log(1/8, 4) + pow(2.0, -x)", "-29/36"),
        ("pow(x, 0.5)", "282842712474619/200000000000000"),
        ("log(x, 10) * 1e17", "30102999566398120"),
        ("pow(-1, 1000001) + pow(0, 0)", "0"),
    ] {
        assert_eq!(exact(STILL, expression), expected, "{expression}");
    }
}

#[test]
fn a_fault_is_named_and_marked() {
    let module = |body: &str| format!("dtmc\nmodule m\nx : [0..3];\n{body}\nendmodule");
    for (model, words) in [
        (module("[] x -> true;"), "line 4: a condition is needed"),
        (module("[] true -> (x'=1) & (x'=2);"), "assigned twice"),
        (module("[] true -> (x'=mod(1, x));"), "in the state x=0, the modulus"),
        (module("[] true -> (x'=pow(2, 64 + x));"), "more than 64 bits"),
        (module("[] true -> x - 1 : true + 2 - x : true;"), "this weight is -1"),
        (module("[] true -> x'=1;"), "in brackets"),
        (module("y : [2..1];"), "from 2 to 1"),
        (module("y : [0..x];"), "depends on a variable"),
        (module("") + " module n [] true -> (x'=1); endmodule", "belongs to another module"),
        (module("") + " module n = m [y=z] endmodule", "'x' is declared twice"),
        (module("") + " init x > 3 endinit", "no state meets"),
        (module("") + " rewards [go] true : 1; endrewards", "no command has the action 'go'"),
        (module("") + " system m endsystem", "system"),
        (
            module("[a] true -> (g'=1);") + " global g : [0..1]; module n = m [x=y] endmodule",
            "both change 'g'",
        ),
    ] {
        let error = model.parse::<Chain>().unwrap_err().to_string();
        assert!(error.contains(words) && error.ends_with('^'), "{error}");
    }
}

#[test]
fn long_rows_are_read_and_deep_nests_are_refused() {
    let long = ["x + ".repeat(50_000) + "0", "x = 9 ? 0 : ".repeat(50_000) + "100000"];
    long.iter().for_each(|own| assert_eq!(exact(STILL, own), "100000"));
    assert_eq!(exact(STILL, &format!("{}x{}", "(1*".repeat(90), ")".repeat(90))), "2");
    for deep in ["(", "!", "-", "min(1,", "true = ", "true ? ", "P>0 [ F ", "filter(max, ", "T<("] {
        assert!(exact(STILL, &deep.repeat(20_000)).contains("nested"), "{deep}");
    }
    let formulas = |line: fn(usize) -> String| {
        String::from_iter((1..2000).map(line)) + "formula f0 = x;" + STILL
    };
    assert!(
        exact(&formulas(|n| format!("formula f{n} = f{} = 1 ? 1 : 0;", n - 1)), "f1999")
            .contains("nested")
    );
    assert!(
        exact(&formulas(|n| format!("formula f{n} = f{0} * f{0};", n - 1)), "f99")
            .contains("parts")
    );
    assert_eq!(
        exact(
            &formulas(|n| format!(
                "const f{n} = {};",
                if n > 1 { format!("f{} + 1", n - 1) } else { "1".into() }
            )),
            "f1999"
        ),
        "1999"
    );
}

#[test]
fn an_endless_model_is_refused_with_its_count() {
    let model = "dtmc module m n : int; [] true -> (n'=n+1); endmodule";
    let error = Reader::new().state_limit(1000).read(model.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("1001 states"), "{error}");
}

#[test]
fn too_many_initial_states_are_refused_as_that() {
    let model = "dtmc module m n : [0..1000]; [] true -> true; endmodule init true endinit";
    let error = Reader::new().state_limit(1000).read(model.as_bytes()).unwrap_err();
    assert!(error.to_string().contains("give fewer initial states"), "{error}");
    assert!(Reader::new().state_limit(1001).read(model.as_bytes()).is_ok());
}

#[test]
fn the_numbering_does_not_depend_on_the_threads() {
    let walker = "module a x : [0..11]; [] x < 11 -> x + 1 : (x'=x+1); [tick] x > 0 -> 1/3 : (x'=x-1) + 2 : true; endmodule";
    let copies = String::from_iter(
        ["y", "z", "w"].map(|name| format!(" module of_{name} = a [x={name}] endmodule")),
    );
    let [alone, shared] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (chain, mut text) =
                (format!("ctmc {walker}{copies}").parse::<Chain>().unwrap(), Vec::new());
            assert_eq!(chain.state_count(), 12_usize.pow(4));
            write(&chain, Format::Tra, &mut text).unwrap();
            text
        })
    });
    assert!(alone == shared);
}

#[test]
fn actions_are_told_apart_by_their_lines() {
    let model = "mdp module a x : bool;\n[go] !x -> true;\n[go] !x -> (x'=true);\n[] !x -> true; [] !x -> true;\n[rest] true -> true;
        endmodule module b = a [x=y, go=run, rest=wait] endmodule module c\n[go] true -> true; endmodule";
    let process: Process = model.parse().unwrap();
    let expected =
        ["go@2+7", "go@3+7", "@4", "@4.2", "@4:b", "@4:b.2", "rest", "run@2:b", "run@3:b", "wait"];
    assert_eq!(process.actions("init").unwrap(), expected);
    assert_eq!(
        process.variables("x & !y").unwrap(),
        [("x", VariableValue::Bool(true)), ("y", VariableValue::Bool(false))]
    );
}

#[test]
fn long_weights_and_wide_states_are_exact() {
    let copies = String::from_iter((1..5).map(|n| format!("module m{n} = m [x=x{n}] endmodule ")));
    let model = format!(
        "dtmc module m x : int; [go] x=0 -> 1e-7 : (x'=-2000000000) + 1 - 1e-7 : (x'=1); endmodule {copies}"
    );
    assert_eq!(exact(&model, "P=? [ F x<0 & x1<0 & x2<0 & x3<0 & x4<0 ] * 1e35"), "1");
}

#[test]
fn probabilities_that_just_miss_are_scaled() {
    let chain: Chain =
        "dtmc module m x : bool; [] true -> 0.333333 : (x'=!x) + 0.666666 : true; endmodule"
            .parse()
            .unwrap();
    assert_eq!(chain.reach(["x"]).steps().from_start().unwrap().steps().unwrap().to_string(), "3");
    assert!(chain.notes()[0].contains("scaled"));
}
