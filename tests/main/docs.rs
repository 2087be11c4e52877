//! The shell sessions in the README and in `docs` print what they say, their sample files read, and their links hold.

use std::fs;
use std::path::{Path, PathBuf};

use snapbox::cmd::Command;

/// The contents of the fenced blocks of one kind.
fn blocks<'a>(page: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

/// The README, the changelog, the manual's index and the pages in each of its groups.
fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let within = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut pages =
        ["README.md", "CHANGELOG.md", "docs/README.md"].map(|name| root.join(name)).to_vec();
    pages.extend(within(root.join("docs")).filter(|entry| entry.is_dir()).flat_map(within));
    pages
}

fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-').collect()
}

#[test]
fn each_link_leads_to_a_file_and_its_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        for after in text.split("](").skip(1).filter(|after| !after.starts_with("https:")) {
            let link = after.split_once(')').unwrap().0;
            let (name, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if name.is_empty() { page.clone() } else { page.with_file_name(name) };
            assert!(target.exists(), "{link} in {}", page.display());
            if !heading.is_empty() {
                let lines = fs::read_to_string(target).unwrap();
                let mut headings = lines.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|line| anchor(line) == heading),
                    "{link} in {}",
                    page.display()
                );
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn sessions_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let binaries = Path::new(env!("CARGO_BIN_EXE_absorb")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for page in pages() {
        let (text, folder) = (fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
        std::os::unix::fs::symlink(root.join("examples"), folder.path().join("examples")).unwrap();
        for session in blocks(&text, "console") {
            for step in format!("\n{}", session.trim_end()).split("\n$ ").skip(1) {
                let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
                let shell = Command::new("sh").args(["-c", &format!("{{ {line}; }} 2>&1")]);
                let output = shell.env("PATH", &path).current_dir(folder.path()).output().unwrap();
                assert_eq!(
                    String::from_utf8_lossy(&output.stdout).trim_end(),
                    expected.trim_end(),
                    "{line}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands >= 10);
}

#[test]
fn each_format_example_is_the_same_chain() {
    let page = concat!(
        include_str!("../../docs/input/formats.md"),
        include_str!("../../docs/input/chain-file.md"),
        include_str!("../../docs/input/checkers.md"),
    );
    let examples: Vec<_> =
        ["json", "csv", "python", "text"].into_iter().flat_map(|kind| blocks(page, kind)).collect();
    assert!(examples.len() >= 8);
    for example in examples {
        let chain: absorb::Chain = example.parse().unwrap();
        assert_eq!(
            chain.absorption().from(chain.ids().next().unwrap()).unwrap().steps().to_string(),
            "90/37",
            "{example}"
        );
    }
}
