//! The shape of the source, which `docs/architecture.md` promises.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Every file of `src/` but the tests, by its module path.
fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Vec<String>, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let inner = [module, std::slice::from_ref(&name)].concat();
        if path.is_dir() {
            sources(&path, &inner, found);
        } else if path.extension().unwrap() == "rs" && !["tests", "main", "lib"].contains(&&*name) {
            let text = std::fs::read_to_string(&path).unwrap();
            found.insert(if name == "mod" { module.to_vec() } else { inner }, text);
        }
    }
}

fn all_sources() -> BTreeMap<Vec<String>, String> {
    let mut found = BTreeMap::new();
    sources(&PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut found);
    assert!(found.len() > 100);
    found
}

/// The paths that a file's `use` lines name, from the crate's root, and whether each is exported again.
fn imports(module: &[String], text: &str) -> Vec<(Vec<String>, bool)> {
    let mut found = Vec::new();
    for statement in text.split(';') {
        let is_export = statement.contains("\npub use ");
        let Some((_, tree)) = statement.split_once(if is_export { "\npub use " } else { "\nuse " }) else {
            continue;
        };
        let mut path = module.to_vec();
        let mut depths = vec![module.to_vec()];
        for word in tree
            .replace("::", " ")
            .replace('{', " { ")
            .replace('}', " , } ")
            .replace(',', " , ")
            .split_whitespace()
            .chain([","])
        {
            match word {
                "crate" => path = module[..if module[0] == "bin" { 2 } else { 0 }].to_vec(),
                "super" => drop(path.pop()),
                "{" => depths.push(path.clone()),
                "}" => drop(depths.pop()),
                "," => found.push((std::mem::replace(&mut path, depths.last().unwrap().clone()), is_export)),
                name => path.push(name.to_owned()),
            }
        }
    }
    found
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let files = all_sources();
    // The file that defines a path, by way of the folders that export it again.
    let home = |mut path: Vec<String>| loop {
        let depth = (0..=path.len()).rfind(|&depth| files.contains_key(&path[..depth]))?;
        let exports = imports(&path[..depth], &files[&path[..depth]]).into_iter().filter(|import| import.1);
        match exports
            .map(|export| export.0)
            .find(|export| export.last() == path.get(depth) && *export != path)
        {
            Some(export) => path = export,
            None => return Some(path[..depth].to_vec()),
        }
    };
    let mut edges = BTreeSet::new();
    for (module, text) in &files {
        // A file may import from the `mod.rs` of its own folders.
        let homes = imports(module, text).into_iter().filter_map(|(path, _)| home(path));
        edges.extend(homes.filter(|home| !module.starts_with(home)).map(|home| (module.clone(), home)));
    }
    assert!(edges.len() > 400);
    // What imports nothing that is left cannot be on a circle.
    loop {
        let (importers, before): (BTreeSet<_>, _) =
            (edges.iter().map(|edge| edge.0.clone()).collect(), edges.len());
        edges.retain(|(_, imported)| importers.contains(imported));
        if edges.len() == before {
            break;
        }
    }
    assert!(edges.is_empty(), "these are on a circle, or lead to one: {edges:?}");
}

#[test]
fn only_the_command_names_flags_and_prints() {
    for (module, text) in all_sources().into_iter().filter(|(module, _)| module[0] != "bin") {
        let has_flag = text.split(" --").skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
        assert!(!has_flag, "{module:?} names a flag");
        for forbidden in ["`lockcount ", "cfg(feature", "println!", "print!", "stderr()", "stdout()"] {
            assert!(!text.contains(forbidden), "{module:?} has {forbidden}");
        }
    }
}

#[test]
fn the_command_has_no_loose_files() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("src/bin/lockcount");
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    let loose: Vec<_> =
        entries.filter(|entry| entry.path().is_file()).map(|entry| entry.file_name()).collect();
    assert_eq!(loose, ["main.rs"]);
}

/// The command is a crate of its own, so it reaches only what `lib.rs` exports. All of that must be documented.
#[test]
fn the_command_uses_only_the_documented_library() {
    let root = include_str!("../src/lib.rs");
    assert!(!root.contains("pub mod") && !root.contains("::*") && !root.contains("allow(missing_docs)"));
    assert_eq!(root.matches("doc(hidden)").count(), 1);
    assert!(root.contains("#[doc(hidden)]\npub use count::sweep::bench;"));
    for (module, text) in all_sources() {
        for forbidden in ["doc(hidden)", "allow(missing_docs)", "#[path", "include!("] {
            assert!(!text.contains(forbidden), "{module:?} has {forbidden}");
        }
        let uses_bench = imports(&module, &text).iter().any(|(path, _)| path.contains(&"bench".to_owned()));
        assert!(module[0] != "bin" || !uses_bench && !text.contains("bench::"), "{module:?} uses bench");
    }
}

#[test]
fn the_api_stays_small() {
    let exports = imports(&["root".to_owned()], include_str!("../src/lib.rs"));
    let types = exports.iter().filter(|(path, _)| path.last().unwrap().starts_with(char::is_uppercase));
    assert!((30..=45).contains(&types.count()));
}
