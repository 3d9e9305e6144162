//! The source keeps the shape that `docs/architecture.md` describes.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each source file under `src/`, with its code: no tests, and no comments.
fn sources() -> Vec<(PathBuf, String)> {
    let src = Path::new(ROOT).join("src");
    let (mut folders, mut found) = (vec![src.clone()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let stem = path.file_stem().unwrap().to_str().unwrap();
            let is_learnt = path
                .extension()
                .is_some_and(|kind| kind == "book" || kind == "network");
            if is_learnt || ["tests", "testing", "suite", "contract", "simulation"].contains(&stem)
            {
                continue;
            }
            if path.is_dir() {
                folders.push(path);
                continue;
            }
            let text = fs::read_to_string(&path).unwrap();
            let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let code = before_tests
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            found.push((
                path.strip_prefix(&src).unwrap().into(),
                code.collect::<Vec<_>>().join("\n"),
            ));
        }
    }
    assert!(found.len() > 100);
    found
}

/// In lower-case ASCII, with names split at underscores and capitals.
fn words_of(code: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in code.replace('ö', "o").chars() {
        if letter.is_uppercase() && !spaced.ends_with(char::is_uppercase) {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    spaced
        .split(|c: char| !c.is_alphanumeric())
        .map(str::to_lowercase)
        .collect()
}

fn module_of(path: &Path) -> &str {
    path.iter()
        .next()
        .unwrap()
        .to_str()
        .unwrap()
        .trim_end_matches(".rs")
}

#[test]
fn imports_run_down_the_layers_in_the_docs() {
    let page = fs::read_to_string(format!("{ROOT}/docs/architecture.md")).unwrap();
    let table = page
        .split("## Layers")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let first_cells = table
        .lines()
        .filter_map(|row| row.strip_prefix("| ")?.split('|').next());
    let layers: Vec<&str> = first_cells.collect();
    let depth = |module: &str| {
        let is_named = |cell: &&str| {
            cell.contains(&format!("`{module}/`")) || cell.contains(&format!("`{module}.rs`"))
        };
        layers
            .iter()
            .position(is_named)
            .unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    for (path, code) in sources() {
        for import in code.split("crate::").skip(1) {
            let import = import
                .strip_prefix('{')
                .map_or(import.split("::").next(), |list| list.split('}').next());
            let statement = import.unwrap().split([';', ')']).next().unwrap();
            for module in statement
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty())
            {
                assert!(
                    depth(module) >= depth(module_of(&path)),
                    "{path:?} imports {module}"
                );
            }
        }
    }
}

/// The rules and the table spread one type's methods over files, and so are left out.
#[test]
fn no_two_files_of_the_service_import_each_other() {
    let mut sources = sources();
    sources.retain(|(path, _)| !["games", "table"].contains(&module_of(path)));
    let imports = |code: &str, other: &Path| {
        let name = other.file_stem().unwrap().to_str().unwrap();
        code.contains(&format!("use super::{name}::"))
    };
    for (path, code) in &sources {
        let siblings = sources
            .iter()
            .filter(|(other, _)| other.parent() == path.parent());
        for (other, others_code) in siblings {
            let are_tied = imports(code, other) && imports(others_code, path);
            assert!(!are_tied, "{path:?} and {other:?}");
        }
    }
}

#[test]
fn only_a_games_own_folder_and_the_lists_of_games_name_it() {
    let folders = fs::read_dir(format!("{ROOT}/src/games"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let games: Vec<PathBuf> = folders.filter(|path| path.is_dir()).collect();
    assert!(games.len() >= 2);
    for (path, code) in sources() {
        let words = words_of(&code);
        let is_a_list = path == Path::new("games/mod.rs") || path == Path::new("rules.rs");
        for name in games
            .iter()
            .map(|folder| folder.file_name().unwrap().to_str().unwrap())
        {
            let is_own = path.starts_with(Path::new("games").join(name));
            let is_named = words.iter().any(|word| word == name);
            assert!(is_a_list || is_own || !is_named, "{path:?} names {name}");
        }
    }
}
