//! What people see. `SNAPSHOTS=overwrite cargo test` rewrites `tests/snapshots`.

use std::io::Read;
use std::process::{Command, Stdio};

use snapbox::{Data, assert_data_eq};

use crate::support;

const AWKWARD: &str = r#"{"<b>R&D</b>": {"a\"b": 1, "森": 2}, "a\"b": {"50%_x": 1, "<b>R&D</b>": 1, "=1+1": 1, "\u001b[2J\\": 1}}"#;

fn run(line: &str, input: &str) -> (Option<i32>, String, String) {
    support::run("examples/chains", &line.split(' ').collect::<Vec<_>>(), input)
}

fn assert_snapshot(name: &str, input: &str, lines: &[&str]) {
    let session = |line: &&str| {
        let (status, stdout, stderr) = run(line, input);
        format!("$ {line}\n{stdout}{stderr}[exit {}]\n\n", status.unwrap())
    };
    let path = format!("{}/tests/snapshots/{name}.txt", env!("CARGO_MANIFEST_DIR"));
    assert_data_eq!(
        lines.iter().map(session).collect::<String>(),
        Data::read_from(path.as_ref(), None).raw()
    );
}

#[test]
fn answers() {
    let lines = [
        "absorb solve dungeon.csv --variance --by-outcome",
        "absorb solve dungeon.csv --from Cave --format csv",
        "absorb solve dungeon.csv --from Dead --by-outcome --format json",
        "absorb solve biomes.csv --from Field",
        "absorb solve - --from 0",
        "absorb visits dungeon.csv --digits 4",
        "absorb reach dungeon.csv --target Boss --steps",
        "absorb time dungeon.csv --from Lobby --within 3 --quantile 90% --quantile 1",
        "absorb step biomes.csv --initial Field=1,Water=3 -k 2",
        "absorb step biomes.csv -k 1e12 --from Field",
        "absorb stationary biomes.csv",
        "absorb sample dungeon.csv --seed 3 --runs 3 --end-in Dead",
        "absorb check biomes.csv",
        "absorb check dungeon.csv --format json",
        "absorb convert dungeon.csv",
        "absorb convert biomes.csv --to drn",
    ];
    assert_snapshot("answers", "[[1e60, 1, 6], [0, 0, 0], [0, 0, 0]]", &lines);
}

#[test]
fn tables() {
    let lines = [
        "absorb solve - --reward gold --reward gems --variance --by-outcome",
        "absorb solve - --reward gold --reward gems --format csv",
        "absorb solve dungeon.csv --wide",
        "absorb solve dungeon.csv --initial Lobby=1,Cave=3 --format json",
        "absorb visits dungeon.csv --within 1,3 --wide --format csv --digits 3",
        "absorb time - --reward gold --at 2..4 --quantile 0.9",
        "absorb time dungeon.csv --within 1..3 --at 2 --wide",
        "absorb step dungeon.csv --all -k 1..2 --format json",
        "absorb total - --reward gold --reward gems --within 1,2 --discount-factor 1/2 --wide",
        "absorb passage dungeon.csv --wide",
        "absorb step disks.csv --from ok -k 0.5 --format json",
        "absorb time dungeon.csv --within 0..2000000",
        "absorb time - --reward gems",
        "absorb total - --reward gold --discount-factor 2",
        "absorb time disks.csv --target lost --at 3",
    ];
    let game = "from,to,weight,gold,gems\nroll,roll,1,1,0\nroll,roll,1,2,-1\nroll,stop,2,2,3";
    assert_snapshot("tables", game, &lines);
}

#[test]
fn errors() {
    let lines = [
        "absorb solve dungeon.csv --from Loby",
        "absorb solve dungeon.csv --reward gold",
        "absorb solve -",
        "doomsday",
        "absorb step biomes.csv -k 1",
        "absorb step biomes.csv -k 1e12 --from Field --format json",
        "absorb step biomes.csv -k 1 --initial Field=0.5",
        "absorb sample biomes.csv --seed 1",
        "absorb reach biomes.csv",
        "absorb solve biomes.csv",
        "absorb solve dungeon.csv -o out.csv",
        "absorb solve dungeon.csv --target Boss",
        "absorb solve dungeon.csv --json",
        "absorb sample dungeon.csv --end Boss",
        "absorb step dungeon.csv -k -1",
    ];
    assert_snapshot("errors", "[[0, 1],\n [2, -1]]", &lines);
}

#[test]
fn every_kernel_and_number_of_threads_agrees_with_gauss_jordan() {
    // Dense enough for panels, and with weights long enough to have several digits.
    let weight =
        |from: u64, to: u64| (from * 26 + to).pow(5) % 1_000_000_007 * u64::from(from < 24);
    let matrix = format!(
        "{:?}",
        Vec::from_iter((0..26).map(|from| Vec::from_iter((0..26).map(|to| weight(from, to)))))
    );
    for question in ["solve --from 0 --variance", "solve --all", "visits --all"] {
        let line = format!("{question} - --format json");
        let (_, expected, _) = run(&format!("absorb {line} --method gauss-jordan"), &matrix);
        assert!(expected.len() > 1000);
        for (kernel, threads) in ["portable", "avx2", "avx512"]
            .into_iter()
            .flat_map(|kernel| ["1", "3"].map(|threads| (kernel, threads)))
        {
            let command =
                snapbox::cmd::Command::new(env!("CARGO_BIN_EXE_absorb")).args(line.split(' '));
            let output = command
                .args(["--threads", threads])
                .env("ABSORB_KERNEL", kernel)
                .stdin(matrix.clone())
                .output()
                .unwrap();
            assert!(
                output.stdout == expected.as_bytes(),
                "{question}, {kernel}, {threads} threads"
            );
        }
    }
}

#[test]
fn lessons() {
    assert_snapshot("explain", "", &["absorb explain doomsday.json", "absorb explain biomes.csv"]);
    let (status, _, message) = run("absorb explain -", &format!("{:?}", [[1; 25]; 25]));
    assert!(status == Some(1) && message.contains("absorb stationary"));
}

#[test]
fn doomsday_takes_bare_matrices_between_blank_lines() {
    assert_eq!(
        run("doomsday", "0 1 2\r\n0 0 0\r\n0 0 0\r\n\r\n0 1\r\n0 0\r\n").1,
        "[1, 2, 3]\n[1, 1]\n"
    );
}

#[test]
fn fitting() {
    let moves = |examples| run("absorb fit - --to edges", examples).1;
    assert_eq!(moves("['a', 'b c']"), "from,to,weight\na,b c,1\n");
    assert!(run("absorb fit -", "1\n2\n").2.contains("no moves"));
    assert_snapshot(
        "fit",
        "abab\nabc\n",
        &["absorb fit -", "absorb fit - --order 2 --end . --to edges"],
    );
}

#[test]
fn names_stay_text() {
    let lines = [
        "absorb solve -",
        "absorb solve - --format csv",
        "absorb convert - --to table",
        "absorb graph -",
        "absorb explain - --format markdown",
        "absorb explain - --format latex",
    ];
    assert_snapshot("names", &AWKWARD.replace(r"\u001b[2J", ""), &lines);
    for line in ["absorb graph - --format svg", "absorb report - -o - --title <b>"] {
        let (status, page, _) = run(line, AWKWARD);
        assert!(
            status == Some(0) && page.contains("&lt;b&gt;R&amp;D") && page.contains('森'),
            "{line}"
        );
        assert!(
            !page.contains("<b>R") && !page.contains("a\"b") && !page.contains('\u{1b}'),
            "{line}"
        );
    }
    for command in
        ["solve", "visits", "check", "explain", "graph", "stationary", "sample --seed 1 --runs 40"]
    {
        let (status, stdout, stderr) = run(&format!("absorb {command} -"), AWKWARD);
        assert!(status == Some(0) && !(stdout + &stderr).contains('\u{1b}'), "{command}");
    }
}

#[test]
fn a_report_has_only_the_sections_that_fit() {
    let headings = |file: &str| {
        let page = run(&format!("absorb report {file} -o -"), "").1;
        assert!(!page.contains("src=") && !page.contains("href=") && !page.contains("<script"));
        page.split("<h2>")
            .skip(1)
            .map(|part| part.split('<').next().unwrap().to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(headings("biomes.csv"), ["The chain", "The long run", "Sample runs", "Findings"]);
    let absorbing = [
        "The chain",
        "Where it ends",
        "How long it takes",
        "The moves that matter most",
        "Where it spends its time",
        "Sample runs",
        "Findings",
    ];
    assert_eq!(headings("dungeon.csv"), absorbing);
}

#[test]
fn a_large_chain_is_drawn_as_its_classes() {
    let line: String =
        (1..200).map(|state| format!("{state},{}\n{state},{}\n", state - 1, state + 1)).collect();
    let (_, dot, note) = run("absorb graph -", &format!("from,to\n{line}"));
    assert!(
        dot.contains(r"1\nand 198 more") && note.contains("classes") && dot.lines().count() < 12
    );
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    std::fs::write(&path, "old").unwrap();
    let moves: String = (0..20_001).map(|state| format!("{state},0\n")).collect();
    let (status, ..) = support::run(
        ".",
        &["absorb", "convert", "-", "-o", path.to_str().unwrap()],
        &format!("from,to\n{moves}"),
    );
    assert_eq!((status, std::fs::read_to_string(&path).unwrap()), (Some(1), "old".into()));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_output_spares_the_input_and_fits_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        let (status, _, message) = support::run(folder.path().to_str().unwrap(), &words, "");
        (status.unwrap(), message)
    };
    std::fs::write(folder.path().join("a.csv"), "1,1\n0,1").unwrap();
    for command in ["report", "graph", "explain", "fit"] {
        for (output, words) in [("./a.csv", "replace the input"), ("a.pdf", "that kind of file")] {
            let (status, message) = run(&format!("absorb {command} a.csv -o {output}"));
            assert!(status == 1 && message.contains(words), "{command}: {message}");
        }
    }
    assert_eq!(std::fs::read_to_string(folder.path().join("a.csv")).unwrap(), "1,1\n0,1");
    std::fs::write(folder.path().join("a.lab"), "").unwrap();
    assert!(run("absorb convert a.csv -o a.tra").1.contains("a.lab will be read"));
}

#[test]
fn fit_points_out_row_names() {
    assert!(run("absorb fit -", "u1,A,B,A\nu2,B,B,A").2.contains("looks like a name"));
    assert_eq!(run("absorb fit - --order 2", "A B A B\nB A B A").2, "");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = Command::new(env!("CARGO_BIN_EXE_absorb"))
        .args("sample examples/chains/biomes.csv --from Field --seed 1 --length 1e15".split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_printed_seed_repeats_its_run() {
    let line = "absorb sample biomes.csv --from Field --length 50";
    let (_, first, note) = run(line, "");
    let seed = note.split(' ').rev().nth(2).unwrap();
    assert_eq!(run(&format!("{line} --seed {seed}"), "").1, first);
}

#[test]
fn every_command_has_an_example_and_completes() {
    let (help, script) = (run("absorb --help", "").1, run("absorb completions bash", "").1);
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert_eq!(commands.len(), 21);
    for command in commands.into_iter().filter(|&command| command != "help") {
        let own = run(&format!("absorb {command} --help"), "").1;
        assert!(own.contains(&format!("Example:\n  absorb {command} ")));
        let summary = own.split(' ').take(4).collect::<Vec<_>>().join(" ");
        assert!(help.contains(&format!("{command:13}{summary}")), "{command}: {summary}");
        assert!(script.contains(command));
    }
}

#[test]
fn a_label_of_several_states_is_no_single_start() {
    let chain = absorb::Chain::from_edges([("a", "b", 1), ("b", "c", 1)]).unwrap();
    let error = chain.with_label("early", ["a", "b"]).unwrap().index("early").unwrap_err();
    assert_eq!(
        error.to_string(),
        "one state is needed, and the label 'early' has 2: name one, such as 'a'"
    );
}

#[test]
fn a_certain_target_says_why_it_has_no_derivatives() {
    let (status, _, notes) = run("absorb sensitivity - --from a --target b", "from,to\na,a\na,b\n");
    assert_eq!(status, Some(0));
    assert!(notes.contains("no move is listed"), "{notes}");
}

#[test]
fn a_comment_that_could_be_a_heading_is_not_lost_by_converting_in_place() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "# percent\nfrom,to,weight\na,b,1\na,c,2\n";
    std::fs::write(&file, text).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_absorb"));
    command.arg("convert").arg(file.path()).args(["--to", "edges", "-o"]).arg(file.path());
    let error = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(error.contains("lose its text, such as 'percent'"), "{error}");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
}
