//! Where `-o` writes, and what it leaves alone.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

const LITERAL: &str = "[\n  [1],\n]\n";

/// A folder that holds the chain `in.txt`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.txt"), "[[1]]").unwrap();
        Self(folder)
    }

    /// In the script, `$ABSORB` is the program, and `save` converts the chain to the file it is given.
    fn start(&self, script: &str) -> Child {
        let save = r#"save() { "$ABSORB" convert in.txt --to literal -o "$1"; }"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{save}; {script}")]).current_dir(self.0.path());
        shell.env("ABSORB", env!("CARGO_BIN_EXE_absorb"));
        shell.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// What the script says on standard error.
    fn run(&self, script: &str) -> String {
        String::from_utf8(self.start(script).wait_with_output().unwrap().stderr).unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn files(&self) -> Vec<fs::DirEntry> {
        self.0.path().read_dir().unwrap().flatten().collect()
    }

    /// Starts to write a matrix of 25 million entries, and waits until some of it is there.
    fn start_a_long_write(&self, first: &str) -> Child {
        let moves: String = (0..5000).map(|state| format!("{state},0\n")).collect();
        fs::write(self.0.path().join("in.txt"), format!("from,to\n{moves}")).unwrap();
        let mut child = self
            .start(&format!(r#"{first}; exec "$ABSORB" convert in.txt --to literal -o out.txt"#));
        let is_begun = |file: &fs::DirEntry| {
            file.file_name() != "in.txt" && file.metadata().is_ok_and(|found| found.len() > 0)
        };
        while !self.files().iter().any(is_begun) {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(2));
        }
        child
    }
}

#[test]
fn a_descriptor_is_written_through() {
    for script in [
        "echo before > log; save /dev/stdout >> log; echo after >> log",
        "{ echo before; save /dev/stdout; echo after; } > log",
        "{ echo before >&3; save /dev/fd/3; echo after >&3; } 3> log",
        "ln -s /dev/stderr link; { echo before >&2; save link; echo after >&2; } 2> log",
        "{ echo before; save /dev/stdout; echo after; } | cat > log",
        "mkfifo pipe; echo before > log; cat pipe >> log & save pipe; wait; echo after >> log",
    ] {
        let folder = Folder::new();
        assert_eq!(folder.run(script), "", "{script}");
        assert_eq!(folder.read("log"), format!("before\n{LITERAL}after\n"), "{script}");
    }
}

#[test]
fn a_dangling_link_is_followed() {
    let folder = Folder::new();
    assert_eq!(folder.run("mkdir a; ln -s a/next link; ln -s ../end a/next; save link"), "");
    assert_eq!(folder.read("end"), LITERAL);
    assert!(folder.0.path().join("link").is_symlink());
}

#[test]
fn a_read_only_file_stays_until_it_is_made_writable() {
    let folder = Folder::new();
    assert!(folder.run("echo old > out; chmod 444 out; save out").contains("make it writable"));
    assert_eq!(folder.read("out"), "old\n");
    assert_eq!(folder.run("chmod 640 out; save out; ls -l out | cut -c1-10 >&2"), "-rw-r-----\n");
    assert_eq!(folder.read("out"), LITERAL);
}

#[test]
fn the_file_on_standard_input_is_never_replaced() {
    let folder = Folder::new();
    for command in ["convert", "fit", "report", "graph", "explain"] {
        let message = folder.run(&format!(r#""$ABSORB" {command} - -o in.txt < in.txt"#));
        assert!(message.contains("replace the input"), "{command}: {message}");
    }
    assert!(folder.run("save /dev/stdin < in.txt").contains("cannot write"));
    assert_eq!(folder.read("in.txt"), "[[1]]");
    assert_eq!((folder.run("save in.txt"), folder.read("in.txt")), (String::new(), LITERAL.into()));
}

#[test]
fn an_output_that_cannot_be_written_fails_before_the_input_is_read() {
    let folder = Folder::new();
    folder.run("ln -s circle circle");
    for output in ["missing/out", "missing/", ".", "/", "circle", "in.txt/out", "/dev/fd/9"] {
        let message = folder.run(&format!(r#""$ABSORB" report absent.csv -o {output}"#));
        assert!(message.contains(&format!("cannot write {output}: ")), "{message}");
    }
    assert_eq!(folder.files().len(), 2);
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    // A signal that the tests' own parent ignores cannot be sent, which is usual for SIGINT.
    let is_fatal = |name: &str| {
        Folder::new().start(&format!("kill -{name} $$")).wait().unwrap().signal().is_some()
    };
    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        if name == "TERM" || is_fatal(name) {
            let folder = Folder::new();
            let mut child = folder.start_a_long_write(":");
            folder.run(&format!("kill -{name} {}", child.id()));
            assert_eq!((child.wait().unwrap().signal(), folder.files().len()), (Some(number), 1));
        }
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = Folder::new();
    let mut child = folder.start_a_long_write("trap '' HUP");
    folder.run(&format!("kill -HUP {0}; sleep 0.1; kill -TERM {0}", child.id()));
    assert_ne!(child.wait().unwrap().signal(), Some(1));
}

#[test]
fn convert_replaces_its_input_only_if_nothing_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("c.csv");
    for (text, options, is_replaced) in [
        ("From \\ To;a;b\na;1;3", "", true),
        ("from,to,weight,gold\na,b,1,5", "--to edges", true),
        ("from,to,weight,gold\na,b,1,5", "", false),
        ("from,to,weight,note\na,b,1,new", "--to edges", false),
        ("# checked\n,a,b\na,1,3", "", false),
        (",a,b\na,rest,0.25", "", false),
        (",a,b\na,1,2", "--digits 3", false),
        ("from,to,n,k\na,b,1,1\na,b,1,2", "--where k=1", false),
    ] {
        std::fs::write(&path, text).unwrap();
        let command = format!("absorb convert c.csv -o ./c.csv {options}");
        let (status, _, stderr) = crate::support::run(
            folder.path().to_str().unwrap(),
            &Vec::from_iter(command.split_whitespace()),
            "",
        );
        assert_eq!(status == Some(0), is_replaced, "{text}: {stderr}");
        assert_eq!(std::fs::read_to_string(&path).unwrap() != text, is_replaced);
    }
}
