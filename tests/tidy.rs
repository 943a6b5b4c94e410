//! Imports run one way. This reads the source, follows each path to the module that defines it,
//! and checks the order of the layers. Tests are exempt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module and its layers. Each layer may import only from those to its left.
const LAYERS: [(&str, &str); 4] = [
    (
        "",
        "text < error < engine < theory < author < algorithms < program < scenario < drivers < homework < jobs \
         < view < papers < wasm",
    ),
    ("engine", "ids rng < network < config < node spec < check < sim transitions < algorithm"),
    (
        "drivers",
        "estimate general labellings pieces task trouble < run < cost digest experiment explorer survivors < judge \
         < wording < testing < playback exercise",
    ),
    ("view", "glossary < prose < draw narration < layout < scene charts < pages"),
];

/// A module's path from the crate's root, or the path of something in it.
type Names = Vec<String>;

fn split(path: &str) -> Names {
    path.split("::").filter(|name| !name.is_empty()).map(String::from).collect()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The code of each module, without comments, strings and tests.
struct Source(BTreeMap<Names, String>);

impl Source {
    fn read() -> Self {
        let mut source = Self(BTreeMap::new());
        source.add(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[]);
        source
    }

    fn add(&mut self, folder: &Path, parent: &[String]) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut module = parent.to_vec();
            module.extend((name != "mod" && name != "lib").then(|| name.into()));
            if name == "tests" {
            } else if path.is_dir() {
                self.add(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = std::fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
                let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
                let code = lines.collect::<Vec<_>>().join("\n").replace("'\"'", "");
                let code = code.replace("\\\\", "").replace("\\\"", "").replace("(in crate", "(");
                self.0.insert(module, code.split('"').step_by(2).collect());
            }
        }
    }

    /// Every path that a module writes after `use`, `crate::` or `super::`, made absolute.
    fn paths(&self, module: &Names) -> Vec<Names> {
        let (code, mut paths) = (&self.0[module], Vec::new());
        for start in ["use ", "crate::", "super::"] {
            for (at, _) in code.match_indices(start) {
                if !code[..at].ends_with(|c| is_word(c) || c == ':') {
                    expand(&mut code[at..].trim_start_matches("use "), Vec::new(), &mut paths);
                }
            }
        }
        let absolute = |path: Names| {
            let up = path.iter().take_while(|name| *name == "super").count();
            match &path.first()?[..] {
                "crate" => Some(path[1..].to_vec()),
                _ => Some([&module[..module.len().checked_sub(up)?], &path[up..]].concat()),
            }
        };
        paths.into_iter().filter_map(absolute).collect()
    }

    fn defines(&self, module: &Names, name: &str) -> bool {
        let kinds = ["struct", "enum", "trait", "type", "fn", "const", "static"];
        self.0[module].lines().filter(|line| !line.starts_with(' ')).any(|line| {
            let words: Vec<&str> = line.split(|c| !is_word(c)).collect();
            words.windows(2).any(|pair| kinds.contains(&pair[0]) && pair[1] == name)
        })
    }

    /// The module that defines what `path` names, after at most `hops` re-exports.
    fn home(&self, path: &[String], hops: u32) -> Option<Names> {
        let length = (0..=path.len()).rfind(|&length| self.0.contains_key(&path[..length]))?;
        let (module, rest) = (path[..length].to_vec(), &path[length..]);
        match rest.first() {
            Some(name) if name != "self" && !self.defines(&module, name) => {
                let mut exports = self.paths(&module).into_iter().filter(|_| hops > 0);
                exports.find_map(|export| {
                    let (last, from) = export.split_last()?;
                    (last == name || last == "*")
                        .then(|| self.home(&[from, rest].concat(), hops - 1))?
                })
            }
            _ => Some(module),
        }
    }

    /// The modules that one module uses. A `*` stands for the types and constants that it mentions.
    fn imports(&self, module: &Names) -> BTreeSet<Names> {
        let words: BTreeSet<&str> = self.0[module].split(|c| !is_word(c)).collect();
        let paths = self.paths(module);
        let is_foreign = |word: &&&str| {
            word.starts_with(char::is_uppercase)
                && !self.defines(module, word)
                && !paths.iter().any(|path| path.last().is_some_and(|last| last == **word))
        };
        let mut homes = BTreeSet::new();
        for path in &paths {
            match path.split_last() {
                Some((last, from)) if last == "*" => {
                    let named = |word: &&str| self.home(&[from, &split(word)].concat(), 3);
                    homes.extend(words.iter().filter(is_foreign).filter_map(named));
                }
                _ => homes.extend(self.home(path, 3)),
            }
        }
        homes
    }

    /// For each parent, importer and imported among sibling modules: one example of the import.
    fn between_siblings(&self) -> BTreeMap<(String, String, String), String> {
        let mut edges = BTreeMap::new();
        for module in self.0.keys() {
            for home in self.imports(module) {
                let depth = module.iter().zip(&home).take_while(|(a, b)| a == b).count();
                if let (Some(from), Some(to)) = (module.get(depth), home.get(depth)) {
                    let example = format!("{} imports {}", module.join("::"), home.join("::"));
                    edges.insert((module[..depth].join("::"), from.clone(), to.clone()), example);
                }
            }
        }
        edges
    }
}

/// Reads a path such as `a::{b, c::d}` from the start of `text`, and adds each of its branches.
fn expand(text: &mut &str, mut path: Names, paths: &mut Vec<Names>) {
    *text = text.trim_start();
    let length = text.find(|c| !is_word(c) && c != ':' && c != '*').unwrap_or(text.len());
    let (names, rest) = text.split_at(length);
    path.extend(split(names));
    *text = rest;
    if !(names.ends_with("::") && text.starts_with('{')) {
        return paths.extend((!names.is_empty()).then_some(path));
    }
    while !text.starts_with('}') {
        *text = &text[1..];
        expand(text, path.clone(), paths);
        *text = &text[text.find([',', '}']).unwrap()..];
    }
    *text = &text[1..];
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<String> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_path_is_followed_to_where_it_is_defined() {
    let imports = Source::read().imports(&split("drivers::exercise::order"));
    for home in ["error", "scenario", "drivers::wording::report", "engine::sim::run"] {
        assert!(imports.contains(&split(home)), "{home} is not in {imports:?}");
    }
}

#[test]
fn a_layer_imports_only_from_those_below_it() {
    let upward = |((parent, from, to), example): ((String, String, String), String)| {
        let layers = LAYERS.iter().find(|layers| layers.0 == parent)?.1;
        let level = |name: &str| {
            let level = layers.split('<').position(|layer| layer.split(' ').any(|own| own == name));
            level.unwrap_or_else(|| panic!("{parent}::{name} needs a place in LAYERS"))
        };
        (level(&to) > level(&from)).then_some(example)
    };
    assert_none(Source::read().between_siblings().into_iter().filter_map(upward));
}

#[test]
fn sibling_modules_form_no_cycle() {
    let mut edges = Source::read().between_siblings();
    // An import is on no cycle if nothing imports its importer, or what it imports imports nothing.
    loop {
        let before: Vec<_> = edges.keys().cloned().collect();
        edges.retain(|(parent, from, to), _| {
            let siblings = || before.iter().filter(|edge| edge.0 == *parent);
            siblings().any(|edge| edge.2 == *from) && siblings().any(|edge| edge.1 == *to)
        });
        if edges.len() == before.len() {
            return assert_none(edges.into_values());
        }
    }
}

#[test]
fn an_algorithm_s_handlers_import_only_the_prelude_and_other_algorithms() {
    let source = Source::read();
    // Notes and assumptions describe an algorithm from outside, so they may see the whole scenario.
    let has_handlers = |module: &&Names| {
        module.len() > 1
            && module[0] == "algorithms"
            && !["notes", "assumptions"].contains(&&module[module.len() - 1][..])
    };
    let foreign = |module: &Names| {
        let paths = source.paths(module).into_iter();
        let others = paths.filter(|path| !["author", "algorithms"].contains(&&path[0][..]));
        let names = others.map(|path| format!("{} imports {}", module.join("::"), path.join("::")));
        names.collect::<Vec<_>>()
    };
    assert_none(source.0.keys().filter(has_handlers).flat_map(foreign));
}
