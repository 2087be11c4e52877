//! The source keeps to its layers: see `docs/internals/code.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const LAYERS: [&str; 16] = [
    "message", "monitor", "parallel", "number", "notation", "graph", "solve", "chain", "language",
    "analysis", "generate", "format", "verify", "present", "cli", "bin",
];

/// A module's path below the crate.
type Module = Vec<String>;

/// Each file's code, without comments and without its tests.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut sources) = (vec![root.clone()], BTreeMap::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code: Vec<_> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.insert(
                module_of(path.strip_prefix(&root).unwrap().with_extension("")),
                code.join("\n"),
            );
        }
    }
    sources.retain(|module, _| module.last().is_none_or(|name| !name.ends_with("tests")));
    sources
}

fn module_of(path: PathBuf) -> Module {
    let parts = path.iter().map(|part| part.to_string_lossy().into_owned());
    parts.filter(|part| part != "mod" && part != "lib").collect()
}

/// The paths that start with `crate::` or `super::`, from the crate's root. A list in braces gives one
/// for each of its items.
fn paths(module: &Module, code: &str) -> Vec<Module> {
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let mut paths = Vec::new();
    for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..at].ends_with(is_in_path) || code[..at].ends_with("pub(in ") {
            continue;
        }
        let (stem, rest) = code[at..].split_at(code[at..].find(|c| !is_in_path(c)).unwrap());
        let items = rest.strip_prefix('{').map_or("", |list| &list[..list.find('}').unwrap()]);
        for item in items.split(',') {
            let mut path = module.clone();
            for part in
                stem.split("::").chain(item.trim().split("::")).filter(|part| !part.is_empty())
            {
                match part {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    _ => path.push(part.into()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

/// The file that defines what a path names, through any re-exports.
fn definer(sources: &BTreeMap<Module, String>, mut path: Module) -> Module {
    loop {
        let length =
            (0..=path.len()).rev().find(|&length| sources.contains_key(&path[..length])).unwrap();
        let (module, Some(name)) = (path[..length].to_vec(), path.get(length).cloned()) else {
            return path;
        };
        let names = |statement: &&str| {
            statement.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name)
        };
        let is_export = |statement: &&str| {
            statement.lines().any(|line| line.starts_with("pub") && line.contains(" use "))
        };
        let Some(export) = sources[&module].split(';').filter(is_export).find(names) else {
            return module;
        };
        let stem =
            export.split(" use ").nth(1).unwrap().rsplit_once("::").map_or("", |(stem, _)| stem);
        path = if stem.starts_with("crate") { Module::new() } else { module.clone() };
        path.extend(
            stem.split("::").filter(|part| !["crate", "self"].contains(part)).map(String::from),
        );
        if !sources.contains_key(&path) {
            return module;
        }
        path.push(name);
    }
}

fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let imported = |(module, code): (&Module, &String)| {
        let mut used: BTreeSet<_> =
            paths(module, code).into_iter().map(|path| definer(&sources, path)).collect();
        // A parent's own code may use its children by their bare names.
        let is_used_child = |other: &&Module| {
            other.len() == module.len() + 1
                && other.starts_with(module)
                && code.contains(&format!("\nuse {}::", other[module.len()]))
        };
        used.extend(sources.keys().filter(is_used_child).cloned());
        used.retain(|other| other != module && !other.is_empty());
        (module.clone(), used)
    };
    sources.iter().map(imported).collect()
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let layer = |module: &Module| LAYERS.iter().position(|layer| *layer == module[0]).unwrap();
    let imports = imports();
    assert!(
        imports[&Module::from(["analysis", "visits", "calculation"].map(String::from))].len() > 8
    );
    for (module, used) in imports.iter().filter(|(module, _)| !module.is_empty()) {
        used.iter()
            .for_each(|other| assert!(layer(other) <= layer(module), "{module:?} uses {other:?}"));
    }
}

#[test]
fn no_files_import_each_other() {
    let imports = imports();
    let leads_to = |from: &Module, goal: &Module| {
        let (mut seen, mut open) = (BTreeSet::from([from]), vec![from]);
        while let Some(module) = open.pop() {
            open.extend(imports[module].iter().filter(|&used| seen.insert(used)));
        }
        seen.contains(goal)
    };
    let mut in_circles = Vec::new();
    for (module, used) in &imports {
        let back = used.iter().filter(|other| leads_to(other, module));
        in_circles.extend(back.map(|other| format!("{} > {}", module.join("/"), other.join("/"))));
    }
    assert!(in_circles.is_empty(), "these are in circles: {in_circles:?}");
}

#[test]
fn only_the_command_line_names_its_flags_and_nothing_public_is_hidden() {
    // A message may tell how to export a model from another program.
    let foreign_flags = ["--exportbuild"];
    for (module, code) in sources() {
        assert!(!code.contains("doc(hidden)") && !code.contains("Box::leak"), "{module:?}");
        let flags = code
            .split([' ', '"', '`', '('])
            .filter(|word| word.starts_with("--") && word[2..].starts_with(char::is_lowercase));
        let own: Vec<_> = flags.filter(|flag| !foreign_flags.contains(flag)).collect();
        assert!(own.is_empty() || module[0] == "cli", "{module:?} names {own:?}");
    }
}
