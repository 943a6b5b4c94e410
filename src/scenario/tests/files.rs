//! Whole kinds of file, each read rightly or refused for its true cause.

use crate::engine::rng::{Random, Stream};
use crate::homework::tests::zips::{ods, workbook, zip};
use crate::scenario::{Content, File};
use crate::tests::support::scenario;
use crate::text::joined;
use std::collections::BTreeSet;

/// A network's clean form and its labels, or the labels alone, or the refusal.
fn opened(bytes: &[u8], name: &str) -> String {
    let read = File::read(bytes, name)
        .and_then(|file| Ok((scenario("").with_file(&file)?.0, file.content)));
    match read {
        Ok((read, Content::Labels)) => read.get("labels").unwrap().into(),
        Ok((read, _)) => joined(["topology", "labels"].iter().filter_map(|key| read.get(key)), " "),
        Err(error) => error.message,
    }
}

#[track_caller]
fn all_give(expected: &str, texts: &[&str]) {
    let is_refusal = expected.starts_with(' ');
    let wrong = texts.iter().map(|text| (text, opened(text.as_bytes(), "")));
    let wrong =
        wrong.filter(
            |(_, found)| if is_refusal { !found.contains(expected) } else { found != expected },
        );
    assert_eq!(joined(wrong.map(|(text, found)| format!("{text:?}: {found}")), "\n"), "");
}

const PATH: &str = "graph:0-1,1-2 1,2,3";

#[test]
fn a_line_that_can_be_a_link_is_never_skipped() {
    all_give("graph:0-1,0-3,1-2,2-3", &["Bern Hub1\nHub1 Oslo\nOslo Rome\nRome Bern"]);
    all_give("graph:0-2,0-3,1-2,1-3", &["Oslo Bern\nBern Rome\nRome Hub1\nHub1 Oslo"]);
    all_give(
        "graph:0-1,1-2",
        &[
            "Los Angeles,New York\nNew York,San Jose",
            "\"Los Angeles\" \"New York\"\n\"New York\" Paris",
            "[('Los Angeles', 'New York'), ('New York', 'to')]",
            "Cities of the north\nBern Oslo\nOslo Rome",
            "Spring 2026\nBern Oslo\nOslo Rome",
            "My graph,\nBern,Oslo\nOslo,Rome",
            "A small network\na-b\nb-c",
        ],
    );
    all_give(
        " may be a title or a link",
        &["My graph\na b\nb c", "Hub 1\n1 2\n2 3", "Hub1 Oslo\nOslo 7\n7 8", "x y\nw z\na b\nb c"],
    );

    // Trees, with names that other files use for titles, captions and headers.
    let pool = "oslo bern hub1 r2d2 a x edge link graph network source sink start end list the node \
        label total matrix lab ring n1 p3 weight links nodes";
    let mut random = Random::new(1, Stream::Trials);
    let mut wrong = Vec::new();
    let mut read = 0;
    for _ in 0..600 {
        let mut names = Vec::from_iter(pool.split(' '));
        random.shuffle(&mut names);
        let nodes = 4 + random.below(4);
        let joint = [" ", ",", "\t", " - ", " -> ", ";"][random.below(6) as usize];
        let link =
            |node| format!("{}{joint}{}", names[random.below(node) as usize], names[node as usize]);
        let text = joined(Vec::from_iter((1..nodes).map(link)), "\n");
        let Ok((opened, _)) = scenario("").opened(text.as_bytes()) else { continue };
        let network = &opened.setup().topology;
        read += 1;
        if (network.nodes(), network.links(), network.pieces()) != (nodes, u64::from(nodes) - 1, 1)
        {
            wrong.push(text);
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(read > 590, "{read}");
}

#[test]
fn json_records_list_their_neighbours() {
    all_give(
        PATH,
        &[
            r#"{"1":{"neighbours":[2]},"2":{"neighbours":[1,3]},"3":{"neighbours":[2]}}"#,
            r#"{"1":{"pos":[2,3],"Neighbors":["2"]},"2":{"Neighbors":[3],"up":true},"3":{}}"#,
            r#"{"a":{"uid":1,"voisins":["b"]},"b":{"uid":2,"voisins":["c"]},"c":{"uid":3,"voisins":[]}}"#,
            r#"[{"id":1,"adj":[2]},{"id":2,"adj":[3]},{"id":3,"adj":[]}]"#,
            r#"{"name":"x","nodes":[{"id":1,"peers":[2]},{"id":2,"peers":[3]},{"id":3}]}"#,
            r#"{"graph":{"1":[2],"2":[3]}}"#,
            "{1: {'neighbours': [2]}, 2: {'neighbours': [3]}}",
        ],
    );
    all_give(
        " not a network",
        &[r#"{"1":{"next":2},"2":{"next":3}}"#, r#"{"1":{"x":0},"2":{"x":5}}"#],
    );
    all_give(" unclear whether", &[r#"{"1":{"scores":[70]},"2":{"scores":[80]}}"#]);
}

#[test]
fn sets_of_pairs_are_links() {
    all_give(
        PATH,
        &[
            "Edges == {{1,2}, {2,3}}",
            "E := {{1,2}, {2,3}}",
            "Nodes == 1..3\nLinks == {<<1, 2>>, <<2, 3>>}",
            "g <- [(1,2), (2,3)]",
            "{{1,2},{2,3}}",
        ],
    );
    all_give("graph:0-1,2-3 1,2,3,4", &["Edges == {{1,2}, {3,4}}", "[[1,2],[3,4]]"]);
}

#[test]
fn an_address_in_a_file_is_not_a_link() {
    for address in
        ["https://example.org/watch?v=abc", "https://example.org/a#v=2", "http://x.org/?a=1&seed=4"]
    {
        let nodes = "node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ]";
        all_give(
            PATH,
            &[
                &format!("graph [ comment \"{address}\" {nodes} ]"),
                &format!("Creator \"{address}\"\ngraph [ {nodes} ]"),
                &format!("# from {address}\n1 2\n2 3"),
                &format!("1 2 # {address}\n2 3"),
                &format!("% {address}\n*Vertices 3\n*Edges\n1 2\n2 3"),
                &format!("c {address}\np edge 3 2\ne 1 2\ne 2 3"),
                &format!(r#"{{"from": "{address}", "edges": [[1, 2], [2, 3]]}}"#),
            ],
        );
        all_give("7,3,9", &[&format!("// {address}\n7, 3, 9"), &format!("#{address}\n7\n3\n9")]);
    }
    all_give(PATH, &["Video https://example.org/watch?v=abc\n1 2\n2 3"]);
    all_give(
        "ring:3 7,3,9",
        &[
            "#v=1&topology=ring:3&labels=7,\n3,9",
            "Hi,\n\nhttps://x.org/#v=1&topology=ring:3&labels=7,3,9",
        ],
    );
}

#[test]
fn pairs_are_a_network_even_in_pieces() {
    all_give(
        "graph:0-1,0-2,1-2,3-4 1,2,3,7,8",
        &["# From To\n1 2\n2 3\n3 1\n7 8", "1,2\n2,3\n3,1\n7,8"],
    );
    all_give("graph:0-1,0-2,1-2,3-4,3-5,4-5 1,2,3,4,5,6", &["1 2\n2 3\n3 1\n4 5\n5 6\n6 4"]);
    all_give(
        " joins a node to itself",
        &["1 2\n2 2\n2 3", "1 1\n1 2", "a b\nb b", "1 2 7\n2 2 1\n2 3 4\n3 4 1"],
    );
    all_give("graph:0-1:5,1-2:7,3-4:1 1,2,3,7,8", &["1 2 5\n2 3 7\n7 8 1"]);
    all_give("5,3,8,1,9,5", &["5 3 8\n1 9 5"]);
    all_give("ring:8", &["ring:8"]);
    let numbered = b"0 5\n1 3\n2 8";
    assert!(opened(numbered, "a.txt").contains("table of 2 columns"));
    assert_eq!(opened(numbered, "a.EdgeList"), "graph:0-4,1-3,2-5 0,1,2,3,5,8");
}

#[test]
fn a_large_number_on_the_diagonal_means_no_link() {
    all_give(
        "graph:0-1:4,0-2:6,1-2:5",
        &["3\n999 4 6\n4 999 5\n6 5 999", "99,4,6\n4,99,5\n6,5,99"],
    );
    all_give(
        "graph:0-1:4,1-2:5,2-3:1",
        &["1e9 4 1e9 1e9\n4 1e9 5 1e9\n1e9 5 1e9 1\n1e9 1e9 1 1e9"],
    );
    all_give(" to itself", &["3\n7 4 6\n4 0 5\n6 5 0", "3\n2 4 6\n4 2 5\n6 5 2"]);
    all_give(" two weights, 6 and 7", &["3\n999 4 6\n4 999 5\n7 5 999"]);
}

#[test]
fn all_of_dot_is_read() {
    all_give(
        "graph:0-1",
        &[
            "graph { a [orientation=45.]; a -- b }",
            "Graph { NODE [w=.5]; a [label=<<b>x</b>>] a:p:n -- \"b\" + \"\" }",
        ],
    );
    all_give(
        "graph:0-2,1-2",
        &[
            "graph { {a b} -- c }",
            "graph { a, b -- c }",
            "digraph { subgraph s { a; b } -> { c } [x=-1.] }",
        ],
    );
    all_give(" several graphs", &["graph { a -- b } graph { c -- d }"]);
    all_give(" cut short", &["graph { a -- b; b --"]);
}

#[test]
fn pajek_and_tuples_are_read() {
    all_give(
        PATH,
        &[
            "*Vertices 3\r\n1 \"New York\" 0.1 0.2\r\n*Edges\r\n1 2 1.0\r\n2 3 1.0",
            "*Network a\n*vertices 3\n*Arcslist\n2 1 3",
            "*Vertices 3\n*Matrix\n0 1 0\n1 0 1\n0 1 0",
        ],
    );
    all_give(
        "graph:0-1:7 41,17",
        &["*vertices 2\n1 41 0.0 0.0 ellipse\n2 17 0.0 0.0 ellipse\n*edges\n1 2 7"],
    );
    all_give("graph:0-1", &["(0, 0) (1, 0)"]);
    all_give(
        "graph:0-1,0-2,1-3,2-3",
        &[
            "(0, 0) (1, 0) {}\n(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n(1, 0) (1, 1) {}",
            "(0, 0) (1, 0) (0, 1)\n(0, 1) (1, 1)\n(1, 0) (1, 1)\n(1, 1)",
            "[((0, 0), (1, 0)), ((0, 0), (0, 1)), ((0, 1), (1, 1)), ((1, 0), (1, 1))]",
            "{(0, 0): [(1, 0), (0, 1)], (1, 1): [(0, 1), (1, 0)]}",
            "(0, 0) 2\n(1, 0) {}\n(0, 1) {}\n(1, 1) 2\n(1, 0) {}\n(0, 1) {}",
            "(0, 1) (0, 2)\n(1, 3) (2, 3)",
        ],
    );
    all_give(
        "graph:0-1:7,1-2:3",
        &["(0, 0, 1) (0, 1, 1) {'weight': 7}\n(0, 1, 1) (1, 1, 1) {'weight': 3}"],
    );
}

#[test]
fn labels_are_the_same_in_any_encoding_or_workbook() {
    let text = "Numéros à l'élection\r\nUID\r\n3\r\n7\r\n\r\n1\r\n5\r\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(bytes))
    };
    let row = |number| {
        format!(
            r#"<table:table-row><table:table-cell/><table:table-cell office:value-type="float" office:value="{number}"/></table:table-row>"#
        )
    };
    let header = r#"<table:table-row><table:table-cell/><table:table-cell office:value-type="string" office:string-value="UID"/></table:table-row>"#;
    let files = [
        text.into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        encoding_rs::WINDOWS_1252.encode(text).0.into(),
        workbook(&[("Empty", ""), ("Ring", text), ("Other", "9")]),
        ods(&(header.to_string() + &String::from_iter([3, 7, 1, 5].map(row)))),
    ];
    assert_eq!(
        BTreeSet::from_iter(files.iter().map(|bytes| opened(bytes, ""))),
        ["3,7,1,5".into()].into()
    );
    let understood = |at: usize| File::read(&files[at], "").unwrap().understood();
    assert_eq!(
        understood(3),
        r#"Read 4 labels (3, 7, 1 and 5). Skipped the lines "Numéros à l'élection" and "UID"."#
    );
    assert!(understood(4).ends_with(r#"Only the tab "Ring" was read, and not "Other"."#));

    let huge = r#"<table:table-row table:number-rows-repeated="9000"><table:table-cell table:number-columns-repeated="9000" office:value="1"/></table:table-row>"#;
    assert!(opened(&ods(huge), "").contains("over the limit"));
    assert!(opened(&zip(&[("a.txt", b"1 2")]), "").contains("not a workbook"));
}

#[test]
fn what_is_skipped_or_dropped_is_said() {
    let understood = |text: &str| File::read(text.as_bytes(), "").unwrap().understood();
    assert_eq!(
        understood("# mine\nSpring 2026\n0 -> 1\n1 -> 2"),
        "Read as an edge list: 3 nodes and 2 links. Arrows were dropped: every link works both ways. \
         Skipped the line \"Spring 2026\" and 1 comment."
    );
    assert!(understood("name,uid\nAda,3\nBo,4").ends_with("Skipped the column \"name\"."));
    let directed = [
        "digraph { a -> b }",
        "graph [ directed 1 node [ id 0 ] node [ id 1 ] edge [ source 0 target 1 ] ]",
        "<graph edgedefault=\"directed\"><edge source=\"a\" target=\"b\"/></graph>",
        "{\"directed\": true, \"links\": [[0, 1]]}",
        "*Vertices 2\n*Arcs\n1 2",
        "0 1 0\n0 0 1\n0 0 0",
    ];
    for text in directed {
        assert!(understood(text).contains("Arrows"), "{text}");
    }
    for text in
        ["graph { a -- b }", "0 <-> 1\n1 <--> 2", "0 1 0\n1 0 1\n0 1 0", "# a -> b\n0 1\n1 2"]
    {
        assert!(!understood(text).contains("Arrows"), "{text}");
    }
}
