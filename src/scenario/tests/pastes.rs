//! Labels, as people and programs write them.

use crate::tests::support::{pairs, refused};
use crate::text::joined;

#[track_caller]
pub fn read_as(key: &str, clean: &str, pastes: &[&str]) {
    let wrong = pastes.iter().filter_map(|paste| {
        let read = pairs(&[("algorithm", "echo-extinction"), (key, paste)]);
        let found = read.as_ref().map(|read| read.get(key)).map_err(|error| &error.message);
        (found != Ok(Some(clean))).then(|| format!("{paste:?}: {found:?}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>().join("\n"), "");
}

#[track_caller]
pub fn refused_for(key: &str, words: &str, pastes: &[&str]) {
    for paste in pastes {
        refused(pairs(&[("algorithm", "echo-extinction"), (key, paste)]), key, words, paste);
    }
}

/// Each paste is refused with these readings, which are themselves read as they stand.
#[track_caller]
fn offers(cases: &[(&str, &[&str])]) {
    for (paste, values) in cases {
        let error = pairs(&[("labels", paste)]).expect_err(paste);
        let offered: Vec<_> = error.readings.iter().map(|reading| &reading.value).collect();
        assert_eq!(offered, *values, "{paste:?}: {error}");
        for reading in &error.readings {
            read_as("labels", &reading.value, &[&reading.value]);
            assert!(error.message.contains(&reading.description), "{error}");
        }
    }
}

#[test]
fn labels_from_spreadsheets_and_text_files() {
    let pastes = [
        "9,10,100,0,-4",
        " 9 , 10 ,100,0, -4, ",
        "9 10 100 0 −4",
        "9;10;100;0;-4;;",
        "9\t10\t100\t0\t-4\r\n",
        "\u{feff}9\r\n10\r\n100\r\n0\r\n-4\r\n\r\n",
        "9\n\n10\n\n100\n\n0\n\n-4",
        "9\r10\r100\r0\r-4",
        "Label\n9\n10\n100\n0\n-4",
        "Ring 2\n\nID\n9\n10\n100\n0\n-4",
        "Exported: 2024-01-05 10:30\n\"label\",,\n\"9\",,\n\"10\",,\n100,,\n0,,\n-4,,",
        "sep=;\n9;10;100;0;-4",
        "a,b,c,d,e\n9,10,100,0,-4",
        "Label\t9\t10\t100\t0\t-4",
        "\"labels\",\"9\",\"10\",\"100\",\"0\",\"-4\"",
        "# my ring\n9 # first\n10\n100\n0\n-4",
        "Labels: 9, 10, 100, 0, -4",
        "9.0\n10.00\n+100\n0\n-4",
        "9\u{a0}10\u{a0}100\u{a0}0\u{a0}–4",
        "９，10，100，0，－4",
        "```csv\n9E+00,1.0E+01,100,0,-4\n```",
        "\"9,10,100,0,-4\"",
    ];
    read_as("labels", "9,10,100,0,-4", &pastes);
}

#[test]
fn labels_from_programs() {
    let pastes = [
        "[9, 10, 100, 0, -4]",
        "ring2 = (9, 10, 100, 0, -4)",
        "labels = [9,\n 10,\n 100,\n 0,\n -4]",
        ">>> ring\n[9, 10, 100, 0, -4]",
        "[  9  10 100\n   0  -4]",
        "[  9.  10. 100.   0.  -4.]",
        "array([  9,  10, 100,   0,  -4], dtype=int32)",
        "np.array([9,\n 10, 100, 0, -4])",
        "[np.int64(9), np.int64(10), np.int64(100), np.int64(0), np.int64(-4)]",
        "9.000000e+00\n1.000000e+01\n1.000000e+02\n0.000000e+00\n-4.000000e+00",
        "> x\n[1]   9  10 100\n[4]   0  -4",
        "x <- c(9, 10, 100, 0, -4)",
        "[\n  9,\n  10,\n  100,\n  0,\n  -4\n]",
        "{\"labels\": [\"9\", \"10\", \"100\", \"0\", \"-4\"]}",
        "(5) [9, 10, 100, 0, -4]",
        "Int32Array(5) [ 9, 10, 100, 0, -4 ]",
        "int ids[5] = {9, 10, 100, 0, -4};",
        "ans =\n\n     9    10   100     0    -4",
    ];
    read_as("labels", "9,10,100,0,-4", &pastes);
}

#[test]
fn a_grid_of_labels_is_read_row_by_row() {
    let grids = ["5 3 8\n1 9 2", "[[5, 3, 8], [1, 9, 2]]", "5,3,\n8,1,\n9,2", "5\t3\t8\n1\t9\t2"];
    read_as("labels", "5,3,8,1,9,2", &grids);
    read_as("labels", "100,200,300", &["100,200,300", "100 200 300", "100, 200, 300"]);
    read_as("labels", "5", &["5", "[5]", "(5)", "c(5)", "label\n5", "labels: 5"]);
    read_as("labels", "bit-reversal", &["Bit Reversal", "bit_reversal"]);
}

#[test]
fn labels_compare_as_numbers_up_to_2_to_the_53() {
    let run = |labels| crate::run(&pairs(&[("labels", labels)]).unwrap()).leaders[0].label;
    assert_eq!(run("9,100,10"), 100);
    assert_eq!(run("-9,-100,0"), 0);
    assert_eq!(run("9007199254740990,9007199254740991,-9007199254740991"), (1 << 53) - 1);
    let beyond = ["1,9007199254740992", "-9007199254740992", "1,99999999999999999999999"];
    refused_for("labels", "out of range", &beyond);
}

#[test]
fn labels_that_could_be_read_two_ways_are_refused() {
    let thousands = [
        "1,234\n5,678\n12",
        "\"1,234\",\"5,678\"",
        "1 234\n567",
        "1,234 5,678",
        "1,234, 5, 6",
        "1'234\n5",
        "1,000,5",
        "9,\"1,200\",5",
        "1.234\n5",
    ];
    refused_for("labels", "thousands", &thousands);
    refused_for("labels", "decimal comma", &["1,5\n2,5", "1,5;2;3"]);
    let tables = [
        "0\t5\n1\t3\n2\t8",
        "0,5,\n1,3,\n2,8,",
        "[(0, 5), (1, 3)]",
        "0    5\n1    3\ndtype: int64",
        "a,b,c\n7,5,1\n4,3,9",
        "1 5 40\n2 3 41\n3 8 17",
        "0 1 2 3\n5 3 8 1",
    ];
    refused_for("labels", "table of", &tables);
    let accounts = [
        "label\n1200\n7\n(8)\n3",
        "(8)\n7\n3",
        "label\n7\n( 8.00 )",
        "1200\t7\t(8)\t3",
        "\"(8)\",7,3",
        "(8) 7 3",
        "label\t(8)\t7\t3",
        "(8)\n(7)",
    ];
    refused_for("labels", "negative number", &accounts);
    refused_for("labels", "exponent", &["1.23457E+11\n5"]);
}

#[test]
fn a_count_above_the_labels_is_not_a_label() {
    let pastes = [
        "5\n14 3 27 9 21",
        "5\r\n\r\n14,3,27,9,21\r\n",
        "5,,,,\n14,3,27,9,21",
        "5\n14 3 27\n9 21",
        "5 // processes\nids: 14 3 27 9 21",
        "5\n[14, 3, 27, 9, 21]",
        "# input\nProject 1\n5\n14\t3\t27\t9\t21",
        "n = 5\n14 3 27 9 21",
        "N=5\nids = [14, 3, 27, 9, 21]",
        "Number of processes: 5\n14\n3\n27\n9\n21",
        "5 nodes\n14\n3\n27\n9\n21",
    ];
    read_as("labels", "14,3,27,9,21", &pastes);
    let run = |algorithm, labels| {
        crate::run(&pairs(&[("algorithm", algorithm), ("labels", labels)]).unwrap())
    };
    assert_eq!(run("HS", pastes[0]).messages, 55);
    assert_eq!(run("LCR", "4\n2 0 3 1").leaders[0].label, 3);
    // These start with a label that happens to count the rest.
    read_as("labels", "3,1,4,2", &["3\n1\n4\n2", "3 1 4 2", "[3,\n1, 4, 2]"]);
    read_as(
        "labels",
        "3,7,8,9",
        &["3,7,8,9", "label\n3\n7\n8\n9", "- 3\n- 7\n- 8\n- 9", "[3,\n7,\n8,\n9]"],
    );
    refused_for("labels", "give it as topology", &["3\n7 8 9\n0 1 1\n1 0 1\n1 1 0"]);
    refused_for("labels", "is a count", &["n = 5"]);
}

#[test]
fn labels_in_lists_sentences_and_tables() {
    let pastes = [
        "1) 30\n2) 10\n3) 40",
        "1. 30\n2. 10\n3. 40",
        "Ring\n(1) 30\n(2) 10\n(3) 40",
        "1) 30 2) 10 3) 40",
        "a) 30\nb) 10\nc) 40",
        "P1: 30\nP2: 10\nP3: 40",
        "Node 0 = 30\nNode 2 = 40\nNode 1 = 10",
        "{0: 30, 1: 10, 2: 40}",
        "- 30\n- 10\n- 40",
        "My ring:\n* 30\n* 10\n* 40",
        "•\t30\n•\t10\n•\t40",
        "30, 10 and 40",
        "The UIDs are 30, 10, and 40.",
        "The UIDs are 30, 10,\n40",
        "The UIDs are 30,\n10 and 40",
        "30 -> 10 -> 40",
        "30→10→40→30",
        "P30,P10,P40",
        "P30\nP10\nP40",
        "P1 P2 P3\n30 10 40",
        "node,label\n0,30\n1,10\n2,40",
        "Ring 4\nNode;Label\n3;40\n1;30\n2;10",
        "name\tUID\tage\nAda\t30\t3\nBo\t10\t2\nCy\t40\t1",
        "| node | label |\n|---|---|\n| 0 | 30 |\n| 1 | 10 |\n| 2 | 40 |",
        ",label\n0,30\n1,10\n2,40",
        "process  id\n1  30\n2  10\n3  40",
        "Node ID (0-99)\n30\n10\n40",
        "IDs [0..99]\n30\n10\n40",
        "A ring of 3 nodes\n-----\n30\n10\n40",
    ];
    read_as("labels", "30,10,40", &pastes);
    read_as("labels", "3,1,4,2,5", &["The UIDs are 3, 1,\n4, 2, 5"]);
    read_as("labels", "-3,-1", &["-3\n-1", "- -3\n- -1"]);
    refused_for("labels", "numbered", &["1) 30\n3) 10", "1. 30\n1. 10"]);
    refused_for("labels", "number of an entry", &["1) 30 31\n2) 10"]);
    refused_for("labels", "blank cell", &["1,2,3\n4,,6\n7,8,9", ",2,7\n2,3,9"]);
    read_as("labels", "7,3", &["label\n\n7\n3", "Label\r\n\"\"\r\n7\n3", "label,,\n7,,\n,,\n3,,"]);
    read_as("labels", "7,3", &["label\n\n7\n\n3", "Labels:\n\n7\n3", "Lab 1\n\nlabel\n7\n3"]);
    refused_for("labels", "has no label", &["node,label\n0,5\n1,\n2,7"]);
}

#[test]
fn each_plausible_reading_is_offered() {
    offers(&[
        ("4\n2\n0\n3\n1", &["2,0,3,1", "4,2,0,3,1"]),
        ("6\n14 3 27 9 21", &["14,3,27,9,21", "6,14,3,27,9,21"]),
        ("3,\n7, 8, 9", &["7,8,9", "3,7,8,9"]),
        ("5 1\n14 3 27 9 21", &["14,3,27,9,21", "5,1,14,3,27,9,21"]),
        ("id=5\nid=3\nid=8", &["8", "5,3,8"]),
        ("n = 4\n1 2 3", &["1,2,3", "4,1,2,3"]),
        ("labels: 5\n3\n2", &["3,2", "5,3,2"]),
        ("The UIDs are 5\n3\n2", &["3,2", "5,3,2"]),
        ("Use 3, 1 and then\n4 2", &["4,2", "3,1,4,2"]),
        ("9,10,,7", &["9,10,7", "9,10"]),
        ("3\n40 2\n10 1\n70 5", &["40,10,70", "2,1,5"]),
        ("0 5\n1 3", &["0,1", "5,3", "0,5,1,3"]),
        ("1 2 3\n9 7 8", &["9,7,8", "1,2,3,9,7,8"]),
    ]);
    refused_for("labels", "second column", &["3\n40 2\n10 1\n70 5"]);
}

#[test]
fn no_label_is_dropped_or_made_up() {
    let pastes = [
        "5\n#N/A\n3",
        "#REF!\n5\n3",
        "NaN\n5\n3",
        "[None, 1, 2]",
        "[x, 1, 2]",
        "NA\t1\t2",
        "[.5, 1]",
        "range(1, 9)",
        "sample(8)",
        "labels 1,2,3 seed=5",
        "int [1:3] 5 3 8",
        "[1, 2, ..., 9]",
        "1-8",
        "3 #1 #4",
        "5 #N/A 3",
        "n = 3, 7 8 9",
        "label\nabout 9\n3",
        "1.5, 2",
        "5\n3\ntotal 8",
    ];
    refused_for("labels", "not a whole number", &pastes);
    refused_for("labels", "did you mean descending", &["decending"]);
}

#[test]
fn long_pastes_are_read_whole_and_overlong_ones_refused() {
    let column = joined((1..=200_000).rev(), "\r\n");
    assert_eq!(pairs(&[("labels", &column)]).unwrap().setup().nodes(), 200_000);
    let path = joined((1..100_000).map(|node| format!("{} {node}", node - 1)), "\n");
    let graph = pairs(&[("algorithm", "yo-yo"), ("topology", &path)]).unwrap();
    assert_eq!(graph.setup().topology.links(), 99_999);
    refused(pairs(&[("labels", &"1,".repeat(17_000_000))]), "labels", "16,777,216", "1,1,…");
}
