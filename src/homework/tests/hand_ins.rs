//! Hand-ins as mail and people deliver them, and the false marks that a grader of links gave.

use super::*;
use crate::homework::{MarkStatus, mark};
use serde_json::json;

fn wrapped(line: &str, width: usize, between: &str) -> String {
    joined(line.as_bytes().chunks(width).map(String::from_utf8_lossy), between)
}

#[test]
fn a_line_survives_mail_and_html() {
    let hand_in = honest("Zoé 7");
    let line = hand_in.to_line();
    assert!(
        line.len() < 200 && line[10..].bytes().all(|byte| byte.is_ascii_alphanumeric()),
        "{line}"
    );
    for text in [
        hand_in.to_file(),
        format!("\u{feff}{}", hand_in.to_file().replace('\n', "\r\n")),
        format!("Here it is:\n\n{line}\n\nThanks, ZZ 2027-01-02 10:15"),
        format!("> {}", wrapped(&line, 40, "\r\n> ")),
        wrapped(&line, 75, "=\r\n"),
        format!("<p dir=\"ltr\">{}</p>", wrapped(&line, 31, "<br />&nbsp;")),
        format!("<{}>", line.replace('-', "–")),
        format!("`{line}`."),
    ] {
        assert_eq!(HandIn::from_text(&text).as_ref(), Ok(&hand_in), "{text}");
    }
}

#[test]
fn a_cut_or_a_changed_letter_never_reads_as_other_answers() {
    let hand_in = honest("s1001");
    let (line, file) = (hand_in.to_line(), hand_in.to_file());
    for end in 10..line.len() - 2 {
        let error = HandIn::from_text(&format!("{} sent at 10:15", &line[..end])).unwrap_err();
        assert!(error.message.contains("cut off"), "{end}: {error}");
        let changed = format!("{}x{}", &line[..end], &line[end + 1..]);
        assert!(HandIn::from_text(&changed).ok().is_none_or(|read| read == hand_in), "{changed}");
    }
    for end in 1..file.len() - 2 {
        assert!(HandIn::from_text(&file[..end]).unwrap_err().message.contains("cut off"));
    }
    assert!(HandIn::from_text(&line.replacen('1', "2", 1)).unwrap_err().message.contains("newer"));
}

#[test]
fn a_line_cannot_unpack_to_more_than_the_limit() {
    let bomb =
        crate::homework::line::write(&format!("{{\"student\":\"s1\",{}", " ".repeat(3 << 20)));
    assert!(HandIn::from_text(&bomb).unwrap_err().message.contains("limit"));
}

#[test]
fn answers_may_be_json_values_and_nothing_else_in_a_hand_in_counts() {
    let sheet = three_questions();
    let marks =
        |hand_in: serde_json::Value| mark(&sheet, &HandIn::from_text(&hand_in.to_string())?);
    let right = right_answers("1001");
    let numbers =
        |text: &str| Vec::from_iter(text.split(", ").map(|it| it.parse::<i64>().unwrap()));
    let answers = json!([numbers(&right[0]), numbers(&right[1])[0], numbers(&right[2])]);
    assert_eq!(marks(json!({ "student": 1001, "answers": answers })).unwrap().score, 6.0);

    let forged = json!({
        "student": "1001", "score": 6, "correct": true, "answers": [null, { "correct": true }],
        "questions": [{ "exercise": "count", "points": 100 }],
    });
    let forged = marks(forged).unwrap();
    let statuses = Vec::from_iter(forged.questions.iter().map(|mark| mark.status));
    assert_eq!((forged.score, forged.out_of), (0.0, 6));
    assert_eq!(statuses, [MarkStatus::Blank, MarkStatus::Unreadable, MarkStatus::Blank]);
    for bad in [
        json!({ "answers": [] }),
        json!({ "student": ["a"], "answers": [] }),
        json!({ "student": "a", "answers": 3 }),
    ] {
        assert!(marks(bad).is_err());
    }
}

/// The mark for a ring of 8 on which Chang-Roberts needs the most messages.
fn worst_ring(answer: &str) -> (bool, String) {
    let sheet = sheet(&["exercise=worst&labels=3,1,4,2,8,6,7,5"]);
    let marks = mark(&sheet, &HandIn::new(&sheet, "s1", vec![answer.into()]).unwrap()).unwrap();
    (marks.questions[0].correct, marks.questions[0].feedback.clone())
}

#[test]
fn a_link_that_changes_the_question_or_is_cut_off_earns_nothing() {
    for (link, words) in [
        ("#v=1&topology=ring:5&labels=descending", "changes the network"),
        ("#v=1&labels=8,7,6,5,4,3,2,1&elect=min", "elect"),
        ("#v=1&labels=1,2,3,4,5,6,7,8&elect=min", "elect"),
        ("#v=1&algorithm=lelann&labels=descending", "changes the algorithm"),
        ("#v=1&labels=descending&starters=0", "choose who starts"),
        ("https://example.org/#v=1&algorithm=chang-roberts", "cut short"),
        ("https://example.org/#v=1&algorithm=chang-roberts&labels=8,7,6,5", "changes the network"),
    ] {
        let (correct, feedback) = worst_ring(link);
        assert!(!correct && feedback.contains(words), "{link}: {feedback}");
    }
}

#[test]
fn a_right_link_counts_behind_a_mail_filter_and_before_a_timestamp() {
    for link in [
        "https://example.org/#v=1&topology=ring:8&labels=descending&step=end",
        "https://example.org/#v=1&labels=8,7,6,5,4,3,2,1 2027-01-02 10:15:00",
        "https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fexample.org%2F%23v%3D1%26labels%3D8%2C7%2C6%2C5%2C4%2C3%2C2%2C1&data=05%7C02&reserved=0",
        "https://urldefense.com/v3/__https://example.org/*v=1&labels=8,7,6,5,4,3,2,1__;Iw!!abc$",
    ] {
        assert_eq!(
            worst_ring(link),
            (true, "Correct. 36 messages: that is the worst case.".into()),
            "{link}"
        );
    }
}
