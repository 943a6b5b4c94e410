//! Labels and edge lists, as people and programs write them.

use crate::tests::support::{pairs, refused};
use crate::text::joined;

#[track_caller]
fn read_as(key: &str, clean: &str, pastes: &[&str]) {
    for paste in pastes {
        let read = pairs(&[("algorithm", "echo-extinction"), (key, paste)]);
        assert_eq!(read.as_ref().map(|read| read.get(key)), Ok(Some(clean)), "{paste:?}");
    }
}

#[track_caller]
fn refused_for(key: &str, words: &str, pastes: &[&str]) {
    for paste in pastes {
        refused(pairs(&[("algorithm", "echo-extinction"), (key, paste)]), key, words, paste);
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
        "\u{feff}9\r\n10\r\n\r\n100\r\n0\r\n-4\r\n",
        "9\r10\r100\r0\r-4",
        "Label\n9\n10\n100\n0\n-4",
        "Ring 2\n\nID\n9\n10\n100\n0\n-4",
        "Exported: 2024-01-05 10:30\n\"label\",,\n\"9\",,\n\"10\",,\n,,\n100,,\n0,,\n-4,,",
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
    refused_for("labels", "decimal comma", &["1,5\n2,5", "1,5;2;3", "node,label\n0,5\n1,3"]);
    let tables = [
        "0\t5\n1\t3\n2\t8",
        "0,5,\n1,3,\n2,8,",
        "[(0, 5), (1, 3)]",
        "0    5\n1    3\ndtype: int64",
        "node,label,x\n7,5,1\n4,3,9",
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
    refused_for("labels", "title or the first", &["labels: 5\n3\n2", "n = 3\n1 2 3"]);
    refused_for("labels", "exponent", &["1.23457E+11\n5"]);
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
        "label\nabout 9\n3",
        "1.5, 2",
        "5\n3\ntotal 8",
    ];
    refused_for("labels", "not a whole number", &pastes);
    refused_for("labels", "did you mean descending", &["decending"]);
}

#[test]
fn edge_lists_as_typed_and_pasted() {
    let pastes = [
        "graph:0-1,0-2,1-2,2-3",
        "Graph: 2 – 3; 1-0; 2-0; 1-2; 2-1",
        "0-1-2-0 2-3",
        "graph:0 1, 0 2, 1 2, 2 3",
        "0 1\n0 2\n1 2\n2 3",
        "\u{feff}source,target\r\n0,1\r\n0,2\r\n\r\n1,2\r\n2,3\r\n",
        "Random graph 7\nfrom;to\n0;1\n0;2\n1;2\n2;3",
        "graph:# edges\n0\t1\n0\t2 # hub\n1\t2\n2\t3",
        "0-1\n0 2\n1-2\n2 3",
        "[(0, 1), (0, 2), (1, 2), (2, 3)]",
        "EdgeView([(0, 1), (0, 2), (1, 2), (2, 3)])",
        "edges = [(0, 1),\n (0, 2), (1, 2),\n (2, 3)]",
        "[\n[\n0,\n1\n],\n[\n0,\n2\n],\n[1,2],[2,3]]",
        "0 1 {}\n0 2 {}\n1 2 {}\n2 3 {}",
        "graph g {\n 0 -- 1;\n 0 -- 2;\n 1 -- 2 -- 3;\n}",
        "digraph g { 0 -> 1;\n 0 -> 2; 1 -> 2; 2 -> 3 }",
    ];
    read_as("topology", "graph:0-1,0-2,1-2,2-3", &pastes);
    read_as("topology", "graph:0,1-2,4", &["graph:4,1-2,0", "0\n1 2\n4"]);
    read_as("topology", "graph:0", &["graph:0"]);
}

#[test]
fn edge_lists_that_could_be_read_two_ways_are_refused() {
    let unclear = ["0 1 5\n1 2 7", "0-1 5\n1-2 7", "0-1,5\n1-2,7", "graph:0,1,1,2", "0 1 1\n1 0 0"];
    refused_for("topology", "unclear which numbers", &unclear);
    refused_for("topology", "may count the nodes", &["3 2\n0 1\n1 2", "3\n0 1\n1 2"]);
    refused_for("topology", "numbered from 0", &["1 2\n2 3"]);
    refused_for("topology", "to itself", &["graph:0-1,1-1"]);
    refused_for("topology", "stands alone", &["graph:0-1,1-2,2"]);
    refused_for("topology", "no links", &["graph:", "graph:0;1", "0\n1\n1\n2"]);
    refused_for("topology", "whole number", &["graph:0-a", "graph:0-16777216"]);
}

#[test]
fn long_pastes_are_read_whole_and_overlong_ones_refused() {
    let column = joined((0..200_000).rev(), "\r\n");
    assert_eq!(pairs(&[("labels", &column)]).unwrap().setup().nodes(), 200_000);
    let path = joined((1..100_000).map(|node| format!("{} {node}", node - 1)), "\n");
    let graph = pairs(&[("algorithm", "yo-yo"), ("topology", &path)]).unwrap();
    assert_eq!(graph.setup().topology.links(), 99_999);
    refused(pairs(&[("labels", &"1,".repeat(17_000_000))]), "labels", "16,777,216", "1,1,…");
}
