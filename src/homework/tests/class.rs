//! A class, as course systems deliver it.

use super::zips::{workbook_of_xml, zip, zip_claiming};
use super::*;
use crate::homework::class::{Class, ClassMarks, Decision, ReportOptions, Row};
use crate::homework::mark;

/// A class with all its hand-ins marked.
pub fn gathered(
    sheet: &Assignment,
    files: &[(&str, &[u8])],
    list: Option<&[u8]>,
) -> crate::Result<Class> {
    let mut class = Class::new(sheet.clone(), "")?;
    if let Some(list) = list {
        class.set_list("", list)?;
    }
    files.iter().for_each(|(name, bytes)| class.add(name, bytes.to_vec()));
    while class.read_next()? {}
    for number in class.unmarked().into_iter().rev() {
        class.absorb(number, mark(sheet, &HandIn::from_text(class.hand_in(number))?));
    }
    Ok(class)
}

pub fn marked(
    sheet: &Assignment,
    files: &[(&str, &[u8])],
    list: Option<&str>,
) -> crate::Result<ClassMarks> {
    let options = ReportOptions { page: "https://example.org/".into(), ..Default::default() };
    gathered(sheet, files, list.map(str::as_bytes))?.report(&options)
}

fn class(files: &[(&str, &[u8])], roster: Option<&str>) -> ClassMarks {
    marked(&three_questions(), files, roster).unwrap()
}

/// Each row's id, status and score.
pub fn outline(marks: &ClassMarks) -> String {
    let outline = |row: &Row| {
        let status = format!("{:?}", row.status).to_lowercase();
        let score = row.score.map_or(String::new(), |score| format!(" {score}"));
        format!("{} {status}{score}", row.student)
    };
    joined(marks.rows.iter().map(outline), ", ")
}

#[test]
fn a_zip_from_moodle_gives_a_row_for_everybody() {
    let (file, line) = (|id| honest(id).to_file(), |id| honest(id).to_line());
    let online = format!("<!DOCTYPE html><html><body><p>{}</p></body></html>", line("s1002"));
    let word = format!("<w:p><w:t>{}</w:t></w:p>", line("s1004").replace("1-", "1</w:t><w:t>-"));
    let other = HandIn::new(&sheet(&["exercise=best"]), "s1007", Vec::new()).unwrap();
    let zip = zip(&[
        ("s1001_71_assignsubmission_file/hand-in.json", file("S1001").as_bytes()),
        ("__MACOSX/._hand-in.json", b"\0\x05"),
        ("s1002_72_assignsubmission_onlinetext/onlinetext.html", online.as_bytes()),
        ("s1003_73_assignsubmission_file/work.zip", &zip(&[("a.json", file("s1003").as_bytes())])),
        (
            "s1004_74_assignsubmission_file/work.docx",
            &zip(&[("word/document.xml", word.as_bytes())]),
        ),
        ("75_assignsubmission_file/cut.txt", &line("s1005").as_bytes()[..90]),
        ("s1006_76_assignsubmission_file/work.pdf", b"%PDF-1.7"),
        ("s1007_77_assignsubmission_file/week2.json", other.to_file().as_bytes()),
        ("s1008_78_assignsubmission_file/hand-in.json", file("S1001").as_bytes()),
        ("s1009_79_assignsubmission_file/hand-in.json", file("s1090").as_bytes()),
    ]);
    let roster = format!("ID number\n{}", joined(students(10), "\n"));
    let marks = class(&[("moodle.zip", &zip)], Some(&roster));
    assert_eq!(
        outline(&marks),
        "s1001 marked 6, s1002 marked 6, s1003 marked 6, s1004 marked 6, s1005 unreadable, \
         s1006 unreadable, s1007 unreadable, s1008 check 6, s1009 check 6, s1010 missing"
    );
    for (at, words) in [
        (4, "cut off"),
        (5, "PDF"),
        (6, "another sheet"),
        (7, "belongs to s1001"),
        (8, "has the id s1090"),
    ] {
        assert!(marks.rows[at].reason.contains(words), "{:?}", marks.rows[at]);
    }
    assert_eq!(marks.summary, "10 rows: 4 marked, 2 to check, 3 unreadable, 1 missing.");
}

#[test]
fn a_column_is_found_among_others_in_any_spreadsheet() {
    let (first, second) =
        (honest("s1001").to_line(), honest("s1002").to_file().replace('"', "\"\""));
    let rows = [
        "Week 3|||",
        "",
        "Timestamp|Email|Response 1|Comment",
        "2/1/2027 10:15|s1003@example.org|I was ill|",
        &format!("2/1/2027 10:16|s1001@example.org|{first}|\"a; b, c\""),
        "|||",
        &format!("2/1/2027 10:17|s1002@example.org|\"{second}\"|"),
        "2/1/2027 10:18|s1004@example.org||",
    ];
    for (separator, end) in [(",", "\n"), (";", "\r\n"), ("\t", "\r\n")] {
        let text = format!("\u{feff}{}", rows.join(end).replace('|', separator));
        let marks = class(&[("form.csv", text.as_bytes())], None);
        assert_eq!(outline(&marks), "s1001 marked 6, s1002 marked 6,  unreadable,  unreadable");
        assert_eq!(
            marks.rows[2].source,
            "form.csv, row 4: 2/1/2027 10:15 | s1003@example.org | I was ill"
        );
        assert!(marks.rows[3].source.contains("row 8"), "{}", marks.rows[3].source);
    }
    let strings = format!(
        "<si><t>Hand-in</t></si><si><r><t>{}</t></r><r><t>{}</t></r></si>",
        &first[..20],
        &first[20..]
    );
    let cells = r#"<row><c r="A1" t="inlineStr"><is><t>Name</t></is></c><c r="C1" t="s"><v>0</v></c></row>
        <row><c r="A3"><f>1+1</f><v>2</v></c><c r="B3"/><c r="C3" t="s"><v>1</v></c></row>
        <row><c r="A4" t="str"><v>Q &amp; A</v></c></row>"#;
    let workbook = workbook_of_xml(&[("Form", cells.into())], &strings);
    let marks = class(&[("form.xlsx", &workbook)], None);
    assert_eq!(outline(&marks), "s1001 marked 6,  unreadable");
    assert_eq!(
        [&marks.rows[0].source, &marks.rows[1].source],
        ["form.xlsx, row 3: 2", "form.xlsx, row 4: Q & A"]
    );
}

#[test]
fn a_first_row_is_no_header_if_it_may_be_a_student_s() {
    let line = honest("s1001").to_line();
    for first in ["s1002,my answer is late", "Åse,sorry", &format!("Name,{}", &line[20..])] {
        let marks = class(&[("a.csv", format!("{first}\ns1001,{line}").as_bytes())], None);
        assert_eq!(outline(&marks), "s1001 marked 6,  unreadable", "{first}");
    }
    let files = ["s1001", "s1002"].map(|id| honest(id).to_file().replace('\n', ""));
    for text in [files.join("\r\n"), format!("[{}]", files.join(","))] {
        assert_eq!(
            outline(&class(&[("all.json", text.as_bytes())], None)),
            "s1001 marked 6, s1002 marked 6"
        );
    }
}

#[test]
fn a_class_list_is_read_as_it_is_exported() {
    let hand_in = honest("00123").to_file();
    for (roster, name) in [
        ("123\n124", ""),
        ("Class list 2027\n\nStudent ID\n123\n\n124\n124", ""),
        ("123,Ünal É\n124,Åse Ø", "Ünal É"),
        (
            "\u{feff}First name;Last name;ID number;Email address\r\nÜnal;É;123;a@example.org\r\nÅse;Ø;124;b@example.org",
            "Ünal É",
        ),
        (
            "Student,ID,SIS User ID,Section\n    Points Possible,,,\n\"É, Ünal\",9,123,A\n\"Ø, Åse\",8,124,A",
            "É, Ünal",
        ),
    ] {
        let marks = class(&[("a.json", hand_in.as_bytes())], Some(roster));
        assert_eq!(
            (&outline(&marks)[..], &marks.rows[0].name[..]),
            ("123 marked 6, 124 missing", name),
            "{roster}"
        );
    }
    let error = marked(&three_questions(), &[("a.json", hand_in.as_bytes())], Some("a,b\nc,d"))
        .unwrap_err();
    assert_eq!(error.key, "roster");
}

#[test]
fn one_id_with_different_answers_is_left_to_the_lecturer() {
    let early =
        HandIn::new(&three_questions(), "s1001", right_answers("s1001")[..1].into()).unwrap();
    let lines =
        joined([early.to_line(), honest("s1001").to_line(), honest("s1001").to_line()], "\n");
    let class = gathered(&three_questions(), &[("", lines.as_bytes())], None).unwrap();
    let undecided = class.report(&ReportOptions::default()).unwrap();
    assert_eq!(outline(&undecided), "s1001 duplicate");
    let chosen = undecided.rows[0].versions.iter().map(|version| {
        let decisions =
            vec![Decision { key: version.key.clone(), accepted: true, ..Decision::default() }];
        outline(&class.report(&ReportOptions { decisions, ..Default::default() }).unwrap())
    });
    assert_eq!(Vec::from_iter(chosen), ["s1001 marked 1", "s1001 marked 6"]);
}

#[test]
fn a_hand_in_under_another_s_id_leaves_that_student_s_mark_alone() {
    let forged = HandIn::new(&three_questions(), "s1001", Vec::new()).unwrap().to_line();
    let files = [("s1002/a.txt", forged), ("s1001/a.txt", honest("s1001").to_line())];
    let marks = class(
        &Vec::from_iter(files.iter().map(|it| (it.0, it.1.as_bytes()))),
        Some("s1001\ns1002"),
    );
    assert_eq!(outline(&marks), "s1001 marked 6, s1002 check 0");
}

#[test]
fn a_sender_is_known_by_any_id_or_address_on_the_class_list() {
    let roster = "Name,ID,Email,Canvas\nJo Nunez,s1,jn@example.org,70501\nZoe Muller,s2,zm@example.org,70502";
    let line = honest("s1").to_line();
    let copied = "s1 missing, s2 check 6";
    for (name, text, expected) in [
        ("a.csv", format!("Student,Hand-in\ns2,{line}"), copied),
        ("a.csv", format!("Email,Hand-in\nzm@example.org,{line}"), copied),
        ("mz_70502_9002_work.txt", line.clone(), copied),
        ("Zoé Müller.txt", line.clone(), copied),
        (
            "a.csv",
            format!("Email,Partner,Hand-in\njn@example.org,Zoe Muller,{line}"),
            "s1 marked 6, s2 missing",
        ),
        (
            "a.eml",
            "Content-Transfer-Encoding: base64\n\nSFVTVElOR1Mx".into(),
            "s1 missing, s2 missing,  unreadable",
        ),
    ] {
        assert_eq!(outline(&class(&[(name, text.as_bytes())], Some(roster))), expected, "{text}");
    }
}

#[test]
fn copied_answers_and_programs_are_flagged_and_honest_ones_are_not() {
    let copy = HandIn::new(&three_questions(), "s2000", right_answers("s1007")).unwrap();
    // These are wrong, but about the student's own labels.
    let mistaken = |id: &str| {
        let own = questions(&three_questions(), id).unwrap();
        HandIn::new(
            &three_questions(),
            id,
            vec![own[0].values()[0].to_string(), "20".into(), joined(own[2].values(), ",")],
        )
    };
    let own = students(60)
        .enumerate()
        .map(|(at, id)| if at < 40 { honest(&id) } else { mistaken(&id).unwrap() });
    let lines = joined(own.chain([copy]).map(|hand_in| hand_in.to_line()), "\n");
    let marks = class(&[("", lines.as_bytes())], None);
    let flagged = Vec::from_iter(marks.rows.iter().filter(|row| !row.flags.is_empty()));
    assert_eq!((flagged.len(), &flagged[0].student[..]), (1, "s2000"));
    assert_eq!(
        flagged[0].flags,
        [1, 2, 3].map(|at| format!("Q{at}: the answer fits the labels of s1007."))
    );

    let lab = sheet(&["exercise=program"]);
    let wins = "class A(Node):\n    def on_start(self): self.win()";
    let disguised = "# Mine\nclass A( Node ):\n  \"\"\"My own.\"\"\"\n\n  def on_start(self):\n    self.win()  # it's done";
    let sources = [
        wins,
        disguised,
        &wins.replace("win", "lose"),
        crate::program::TEMPLATE,
        crate::program::TEMPLATE,
    ];
    let lines = students(5)
        .zip(sources)
        .map(|(id, source)| HandIn::new(&lab, &id, vec![source.into()]).unwrap().to_line());
    let marks = marked(&lab, &[("", joined(lines, "\n").as_bytes())], None).unwrap();
    let flags = Vec::from_iter(marks.rows.iter().map(|row| row.flags.concat()));
    assert_eq!(
        flags,
        ["Q1: the same program as s1002.", "Q1: the same program as s1001.", "", "", ""]
    );
}

#[test]
fn the_csv_suits_excel_and_runs_no_formula() {
    let ids = ["=1+1", " +cmd|' /C calc'!A0", "é;=2+2", "a\",\"@SUM(A1)", "b\n-3"];
    let lines = ids.map(|id| {
        HandIn::new(&three_questions(), id, vec!["\t=3;=4".into(), "1".into()]).unwrap().to_line()
    });
    let csv = class(&[("=name", lines.join("\n").as_bytes())], None).csv;
    assert!(
        csv.starts_with("\u{feff}Student,")
            && csv.matches("\r\n").count() == 6
            && csv.contains("\"é;")
    );
    for separator in *b",;" {
        let mut reader = csv::ReaderBuilder::new();
        for row in reader
            .delimiter(separator)
            .flexible(true)
            .from_reader(csv.as_bytes())
            .records()
            .flatten()
        {
            assert!(
                row.iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@'])),
                "{row:?}"
            );
            if separator == b',' {
                // The wrong count has a link to the student's own run.
                assert_eq!((row.len(), &row[10]), (17, "0"));
                assert!(
                    row[11]
                        .contains(&format!("{} messages", run(&row[12].parse().unwrap()).messages))
                );
            }
        }
    }
    let again = class(
        &[("marks.csv", csv.as_bytes()), ("s1.json", three_questions().to_file().as_bytes())],
        None,
    );
    assert!(matches!(&again.rows[..], [row] if row.reason.contains("sheet of questions")));
}

#[test]
fn a_zip_bomb_costs_only_its_sender() {
    let (spaces, good) = (vec![b' '; 3 << 20], honest("s1001").to_file());
    let nested = (0..3).fold(good.clone().into_bytes(), |inner, _| zip(&[("a.zip", &inner)]));
    let whole = zip(&[("a.json", good.as_bytes())]);
    let names = Vec::from_iter(students(101));
    let empty = Vec::from_iter(names.iter().map(|name| (&name[..], &b""[..])));
    let outer = zip(&[
        ("understated.zip", &zip_claiming(&[("a", &spaces)], 100)),
        ("huge.zip", &zip_claiming(&[("a", b"")], 4_000_000_000)),
        ("heavy.zip", &zip_claiming(&[("a", b"")], 9 << 20)),
        ("many.zip", &zip(&empty[..101])),
        ("nested.zip", &nested),
        ("cut.zip", &whole[..whole.len() - 30]),
        ("good.json", good.as_bytes()),
    ]);
    let marks = class(&[("all.zip", &outer)], None);
    assert_eq!((marks.rows.len(), marks.rows[0].score), (7, Some(6.0)));
    let too_large = class(&[("all.zip", &zip_claiming(&empty, 15 << 20))], None);
    assert!(matches!(&too_large.rows[..], [row] if row.reason.contains("1 GB")));
    for (row, words) in marks.rows[1..].iter().zip([
        "damaged",
        "16 MB",
        "too much",
        "too much",
        "inside another",
        "cut off",
    ]) {
        assert!(row.reason.contains(words), "{row:?}");
    }
}
