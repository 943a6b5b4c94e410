//! Mutated sheets, hand-ins, spreadsheets and zips: each is marked or refused, and none panics.

use super::class::marked;
use super::zips::{workbook_of_xml, zip};
use super::*;
use crate::drivers::exercise::{Answer, Kind};
use crate::tests::fuzz::mutated;
use crate::tests::support::{Dice, cases};

fn rounds() -> impl Iterator<Item = Dice> {
    cases(400).map(Dice::new)
}

fn every_kind() -> Assignment {
    sheet(&[
        "exercise=winner&algorithm=bully&topology=complete:4&faults=crash:P4&starters=P1",
        "exercise=count&points=2",
        "exercise=worst&topology=ring:4",
        "exercise=survivors&algorithm=franklin&labels=5,-1,4,2",
        "exercise=break&topology=ring:3&allow=losses,repeats",
        "exercise=program&bound=2n ceil(log(n))&without=n&elect=min",
    ])
}

#[test]
fn a_sheet_that_is_accepted_can_be_saved_and_asked() {
    let file = every_kind().to_file();
    let mut accepted = 0;
    for mut dice in rounds() {
        let text = mutated(&file, &mut dice);
        let Ok(sheet) = Assignment::from_file(&text) else { continue };
        assert_eq!(Assignment::from_file(&sheet.to_file()).unwrap().to_file(), sheet.to_file());
        for own in questions(&sheet, &mutated("s1001", &mut dice)).unwrap_or_default() {
            accepted += 1;
            assert!(
                crate::drivers::exercise::question(&own).is_ok() && own.get("labels").is_some(),
                "{text}"
            );
        }
    }
    assert!(accepted > 300, "{accepted}");
}

#[test]
fn a_clean_answer_reads_as_itself() {
    let own = questions(&every_kind(), "s1").unwrap();
    let mut accepted = 0;
    let order = joined(own[2].values(), ",");
    let whole = own[4].with(&[("faults", "link:0-1@2")]).unwrap().to_link().unwrap();
    let answers = ["P12", "21 messages", &order, "1: [5, -1]\n2) 5", &whole, example("lelann")];
    for mut dice in rounds() {
        for (question, answer) in own.iter().zip(answers) {
            let (kind, text) = (Kind::of(question).unwrap(), mutated(answer, &mut dice));
            let Ok(Answer { clean, .. }) = Answer::read(question, kind, &text) else { continue };
            accepted += 1;
            assert_eq!(
                Answer::read(question, kind, &clean).map(|again| again.clean).as_ref(),
                Ok(&clean),
                "{text}"
            );
        }
    }
    assert!(accepted > 600, "{accepted}");
}

#[test]
fn any_file_gets_a_row_with_a_score_or_a_reason() {
    let (sheet, hand_in) = (three_questions(), honest("s1001"));
    let table =
        format!("Name;Hand-in\n\"a\";{}\nb;{}", hand_in.to_line(), honest("s1002").to_line());
    let cells =
        format!(r#"<c r="A1" t="s"><v>0</v></c><c r="B2"><v>{}</v></c>"#, hand_in.to_line());
    for mut dice in rounds() {
        let (name, mut bytes) = match dice.below(5) {
            0 => ("a.json", mutated(&hand_in.to_file(), &mut dice).into_bytes()),
            1 => ("a.txt", mutated(&hand_in.to_line(), &mut dice).into_bytes()),
            2 => ("a.csv", mutated(&table, &mut dice).into_bytes()),
            3 => {
                let cells = mutated(&cells, &mut dice);
                ("a.xlsx", workbook_of_xml(&[("a", cells)], "<si><t>a</t></si>"))
            }
            _ => ("a.zip", zip(&[("a/b.json", hand_in.to_file().as_bytes())])),
        };
        for _ in 0..if name == "a.zip" { dice.below(3) } else { 0 } {
            let at = dice.below(bytes.len());
            bytes[at] = dice.pick(&[0, 1, 0x7f, 0xff]);
        }
        let roster = mutated("Name,ID\nÉ a,s1001\nb c,s1002", &mut dice);
        let marks = match marked(&sheet, &[(name, &bytes)], (dice.below(2) == 0).then_some(&roster))
        {
            Ok(marks) => marks,
            Err(error) if error.key == "roster" => continue,
            Err(error) => panic!("{error}"),
        };
        assert!(!marks.rows.is_empty());
        assert!(marks.rows.iter().all(|row| row.score.is_some() || !row.reason.is_empty()));
        assert_eq!(marks.csv.matches('\n').count(), marks.rows.len() + 1);
    }
}
