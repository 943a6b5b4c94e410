//! From a course system's download to the file that goes back into it.

use super::class::{gathered, outline};
use super::zips::{workbook, zip};
use super::*;
use crate::homework::class::{Class, ClassMarks, Decision, ReportOptions, RowStatus};
use crate::scenario::files::table::Table;

/// A file that a real Moodle wrote.
fn moodle(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/moodle/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn from_moodle(list: Option<&[u8]>, column: &str) -> ClassMarks {
    let sheet = Assignment::from_file(str::from_utf8(&moodle("sheet.json")).unwrap()).unwrap();
    let class = gathered(&sheet, &[("a.zip", &moodle("moodle-submissions.zip"))], list).unwrap();
    class.report(&ReportOptions { column: column.into(), ..Default::default() }).unwrap()
}

fn cells(csv: &str) -> Vec<Vec<String>> {
    Table::from_csv(csv.trim_start_matches('\u{feff}'))
        .rows
        .into_iter()
        .map(|row| row.cells)
        .collect()
}

fn column(marks: &ClassMarks, at: usize) -> String {
    joined(cells(marks.gradebook.as_ref().unwrap()).iter().map(|row| &row[at]), "|")
}

/// Right but for the last question: 3 of 6.
fn half_right(student: &str) -> String {
    HandIn::new(&three_questions(), student, right_answers(student)[..2].into()).unwrap().to_file()
}

fn class(files: &[(&str, &str)], list: &[u8]) -> Class {
    let files = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_bytes())));
    gathered(&three_questions(), &[("all.zip", &zip(&files))], Some(list)).unwrap()
}

fn filled(files: &[(&str, &str)], list: &str) -> ClassMarks {
    class(files, list.as_bytes()).report(&ReportOptions::default()).unwrap()
}

#[test]
fn the_worksheet_comes_back_as_moodle_has_accepted_it() {
    let marks = from_moodle(Some(&moodle("worksheet.csv")), "");
    let accepted = cells(str::from_utf8(&moodle("worksheet-accepted.csv")).unwrap());
    let written = cells(marks.gradebook.as_ref().unwrap());
    assert_eq!(written.len(), accepted.len());
    for (written, accepted) in written.iter().zip(&accepted) {
        assert_eq!(written[..10], accepted[..10]);
        assert_eq!(written[10].get(..12), accepted[10].get(..12));
    }
    assert_eq!(marks.summary, "5 rows: 4 marked, 1 missing.");
    let rearranged =
        "maximum grade,grade,identifier,full name\n,,,\n10,,Participant 4,Mae O'Brien\n,,Total,";
    assert_eq!(column(&from_moodle(Some(rearranged.as_bytes()), ""), 1), "grade|10|");
}

#[test]
fn each_of_moodle_s_lists_finds_the_same_four_students() {
    let four = "20270001 marked 6, 20270002 marked 4, 20270003 marked 6, 20270004 marked 6";
    assert_eq!(outline(&from_moodle(None, "")), four);
    for name in ["gradebook.csv", "gradebook.ods"] {
        let marks = from_moodle(Some(&moodle(name)), "");
        assert_eq!(outline(&marks), format!("{four}, 20270005 missing"));
        assert_eq!(
            column(&marks, 8),
            "Assignment: Week 3 hand-in (Real)|100|-|66.67|100|100",
            "{name}"
        );
    }
    let marks = from_moodle(Some(&moodle("gradebook.csv")), "scorm lab");
    assert_eq!(column(&marks, 7), "SCORM package: SCORM lab (Real)|100|-|66.67|100|100");
    assert!(marks.filling.unwrap().note.contains("replaces 2 earlier grades"));
    let participants = String::from_utf8(moodle("participants.csv")).unwrap();
    let text = participants.trim_start_matches('\u{feff}');
    let utf16 =
        Vec::from_iter(participants.replace(',', "\t").encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [participants.as_bytes(), &encoding_rs::WINDOWS_1252.encode(text).0, &utf16] {
        let marks = from_moodle(Some(bytes), "Quiz");
        assert_eq!(column(&marks, 4), "Quiz||100||66.67|100|100");
        assert!(column(&marks, 1).contains("Núñez-Ferro"));
    }
}

#[test]
fn canvas_brightspace_and_blackboard_get_their_own_export_back() {
    let ada = honest("s1001").to_file();
    let mae = half_right("s1002");
    let canvas = filled(
        &[
            ("quillada_71_9001_a.json", &ada),
            ("obrienmae_LATE_72_9002_a.json", &mae),
            ("obrienmae_72_text.html", "<p>Late</p>"),
        ],
        "Student,ID,Section,Week 2 (5),Week 3 (6),Final Score\n    Points Possible,,,5.00,10.00,(read only)\n\
         \"Quill, Ada\",71,A,4.00,,80\n\"O'Brien, Mae\",72,A,,,0\n\"Student, Test\",73,A,,,0",
    );
    assert_eq!(column(&canvas, 4), "Week 3 (6)|10.00|10.00|5.00|");
    assert_eq!(column(&canvas, 3), "Week 2 (5)|5.00|4.00||");

    let files = [
        ("41-88 - Ada Quill - Jan 2, 2027 1033 AM/a.json", &ada[..]),
        ("42-88 - Mae O'Brien - Jan 2, 2027 1034 AM/a.json", &mae),
        ("index.html", "<p>Files</p>"),
    ];
    let item = "Rings Points Grade <Numeric MaxPoints:20 Weight:5>";
    let list =
        format!("OrgDefinedId,Username,{item},End-of-Line Indicator\n#s1001,#aq,,#\n#s1002,#mo,,#");
    let brightspace = filled(&files, &list);
    assert_eq!(outline(&brightspace), "s1001 marked 6, s1002 marked 3");
    let expected =
        list.replace("aq,,", "aq,20,").replace("mo,,", "mo,10,").replace('\n', "\r\n") + "\r\n";
    assert_eq!(brightspace.gradebook, Some(expected));
    let added = filled(&files, "OrgDefinedId,End-of-Line Indicator\n#s1001,#\n#s1002,#");
    assert_eq!(column(&added, 1), "Week 3 Points Grade|6|3");

    let blackboard = filled(
        &[
            (
                "Quiz 3_aq_attempt_2027-01-02-10-33-00.txt",
                "Name: Ada Quill (aq)\nAssignment: Quiz 3",
            ),
            ("Quiz 3_aq_attempt_2027-01-02-10-33-00_a.json", &ada),
            ("Quiz 3_mo_attempt_2027-01-02-10-35-00_a.json", &mae),
        ],
        "Last Name,First Name,Username,Student ID,Total [Total Pts: up to 10 Score] |1,Quiz 3 [Total Pts: 10] |664617,Feedback to Learner\n\
         Quill,Ada,aq,,,Needs Grading,\nO'Brien,Mae,mo,,,Needs Grading,",
    );
    assert_eq!(column(&blackboard, 5), "Quiz 3 [Total Pts: 10] |664617|10|5");
    assert!(column(&blackboard, 6).ends_with("Q3: No answer."));
}

#[test]
fn a_column_is_never_guessed_among_several() {
    let ada = honest("s1001").to_file();
    for items in [
        "Quiz (Real),Lab (Real)\ns1001,-,-",
        "Week 3 (Real),Lab (Real)\ns1001,40,-",
        "Week 30 (Real),Lab (Real)\ns1001,-,-",
    ] {
        let class = class(&[("a.json", &ada)], format!("ID number,{items}").as_bytes());
        let named = |column: &str| {
            class.report(&ReportOptions {
                column: column.into(),
                out_of: "12".into(),
                ..Default::default()
            })
        };
        assert_eq!(named("").unwrap().gradebook, None);
        assert_eq!(column(&named("lab").unwrap(), 2), "Lab (Real)|12");
        for wrong in ["Real", "Lap", "ID number"] {
            assert_eq!(named(wrong).unwrap_err().key, "column");
        }
    }
}

#[test]
fn no_student_is_lost_to_a_tab_a_blank_id_or_a_repeated_header() {
    let files = [
        ("a.json", honest("s1001").to_file()),
        ("Cy Dee_3_assignsubmission_file/a.json", half_right("s1003")),
    ];
    let files = Vec::from_iter(files.iter().map(|(name, text)| (*name, &text[..])));
    let first = "Name,ID\nBo Ek,s1002\nCy Dee,";
    let second = "ID,Name\ns1001,Al Fu\ns1002,Bo Ek";
    let tabs = workbook(&[("Notes", "Bring a pen"), ("A", first), ("B", second)]);
    for list in
        [tabs, format!("{first}\n{second}").into(), format!("{first}\nName,ID\nAl Fu,s1001").into()]
    {
        let marks = class(&files, &list).report(&ReportOptions::default()).unwrap();
        assert_eq!(outline(&marks), "s1001 marked 6, s1002 missing, s1003 marked 3");
        assert_eq!(
            marks.gradebook.unwrap().trim_start_matches('\u{feff}'),
            "Name,ID,Week 3\r\nBo Ek,s1002,\r\nCy Dee,,3\r\nAl Fu,s1001,6\r\n"
        );
    }
}

const WORKSHEET: &str = "ID;Vollständiger Name;Bewertung;Bestwertung;Feedback als Kommentar\n\
    Teilnehmer/in1;Wei Li;;15,00;\nTeilnehmer/in2;Wei Li;;15,00;\nTeilnehmer/in3;Jo Day;;15,00;";

#[test]
fn the_participant_s_number_tells_namesakes_apart_but_never_overrules_a_name() {
    let files = [
        ("Wei Li_2_assignsubmission_file_a.json", honest("s1002").to_file()),
        ("Wei Li_1_assignsubmission_file_a.json", half_right("s1001")),
        ("Jo Day_1_assignsubmission_file/a.json", honest("s1003").to_file()),
    ];
    let marks =
        filled(&Vec::from_iter(files.iter().map(|(name, text)| (*name, &text[..]))), WORKSHEET);
    assert_eq!(column(&marks, 2), "Bewertung|7,50|15,00|15,00");
}

#[test]
fn a_mark_that_waits_is_written_only_once_the_lecturer_has_decided() {
    let earlier = sheet(&["exercise=winner", "exercise=count&points=2", "exercise=best&points=3"]);
    let mut answers = right_answers("s1003");
    answers[2] = "1, 2, 3".into();
    let changed = HandIn::new(&earlier, "s1003", answers).unwrap().to_file();
    let copied = honest("s1001").to_file();
    let files = [
        ("Wei Li_1_assignsubmission_file/a.json", &copied[..]),
        ("Wei Li_2_assignsubmission_file/a.json", &copied),
        ("Jo Day_3_assignsubmission_file/a.json", &changed),
    ];
    let class = class(&files, WORKSHEET.as_bytes());
    let class = Class::new(three_questions(), &class.save()).unwrap();
    let decided = |decisions: &[Decision]| {
        class.report(&ReportOptions { decisions: decisions.into(), ..Default::default() }).unwrap()
    };
    let waiting = decided(&[]);
    assert_eq!(outline(&waiting), "s1001 check 6, s1001 check 6, s1003 check 3");
    assert_eq!(column(&waiting, 2), "Bewertung|||");
    assert!(cells(&waiting.csv)[1..].iter().all(|row| row[3].is_empty()));
    let open = &waiting.rows[2].questions[2];
    assert_eq!((open.points, &open.mark.answer[..]), (None, "1, 2, 3"));

    let by_hand = |points| Decision {
        key: waiting.rows[2].key.clone(),
        question: open.question.clone(),
        points: Some(points),
        comment: "Half right.".into(),
        accepted: false,
    };
    let accepted =
        Decision { key: waiting.rows[1].key.clone(), accepted: true, ..Decision::default() };
    let marks = decided(&[by_hand(1.5), accepted]);
    assert_eq!(column(&marks, 2), "Bewertung||15,00|11,25");
    assert!(column(&marks, 4).ends_with("Q3: 1.5 of 3, marked by hand. Half right."));
    assert_eq!(decided(&[by_hand(3.5)]).rows[2].status, RowStatus::Check);
}

#[test]
fn a_bare_program_is_a_hand_in_for_a_sheet_with_one_program_question() {
    let lab = sheet(&["exercise=program&topology=ring:3"]);
    let wrong = b"class A(Node):\n    def on_start(self): self.win()";
    let right = example("chang-roberts").as_bytes();
    let marked = |sheet: &Assignment, files: &[(&str, &[u8])], list: Option<&str>| {
        outline(&super::class::marked(sheet, files, list).unwrap())
    };
    assert_eq!(
        marked(&lab, &[("s1001.py", right), ("x/S1002.PY", wrong)], None),
        "s1001 marked 1, S1002 marked 0"
    );
    assert_eq!(
        marked(&lab, &[("s1/lab3.py", wrong), ("s2/lab3.py", wrong)], None),
        "s1 marked 0, s2 marked 0"
    );
    let named = [
        ("Al Fu_1_assignsubmission_file/lab3.py", &wrong[..]),
        ("Bo Ek_2_assignsubmission_file_s1.py", wrong),
    ];
    assert_eq!(
        marked(&lab, &named, Some("Name,ID\nAl Fu,s1\nBo Ek,s2")),
        "s1 marked 0, s2 check 0"
    );
    assert_eq!(marked(&three_questions(), &[("s1001.py", right)], None), " unreadable");
}
