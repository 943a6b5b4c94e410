//! A program in links and files, and wherever else a built-in algorithm goes.

use super::{class, example, scenario};
use crate::{Scenario, Trials, experiment};

#[test]
fn a_program_is_plain_in_a_file_and_deflated_in_a_link() {
    let source = format!("# é + 50% & \"more\"\n{}", example("hirschberg-sinclair"));
    let original = scenario(&source, "labels=3,1,2");
    let (link, file) = (original.to_link().unwrap(), original.to_file().unwrap());
    assert!(
        link.starts_with("#v=1&program=")
            && link.len() < source.len()
            && !link.contains("algorithm"),
        "{link}"
    );
    assert_eq!(serde_json::from_str::<serde_json::Value>(&file).unwrap()["program"], source);
    let last = scenario(&source, "").to_link().unwrap();
    let wrapped = format!("> https://example.org/{}\n> {}", &last[..70], &last[70..]);
    for text in [
        link,
        file,
        format!("See (https://example.org/{last}). Thanks"),
        wrapped,
        last.replacen("eN", "eN%20", 1),
    ] {
        let reopened = Scenario::from_file(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(reopened.get("program"), Some(&*source));
    }
}

#[test]
fn a_link_may_also_hold_plain_source() {
    let typed: Scenario =
        "program=class%20A(Node):%0A%20def%20on_start(self):self.win()%0A&topology=ring:1"
            .parse()
            .unwrap();
    assert!(crate::run(&typed).ok);
}

#[test]
fn a_damaged_or_oversized_link_is_refused() {
    use base64::Engine;
    let link = scenario(example("franklin"), "").to_link().unwrap();
    let huge = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b'#'; 20_000_000], 1);
    let huge = format!("#program={}", base64::prelude::BASE64_URL_SAFE_NO_PAD.encode(huge));
    for (link, words) in [
        (&link[..link.len() - 9], "cut short"),
        (&format!("{}AAAA{}", &link[..99], &link[103..]), "cut short"),
        (&huge, "50,000 bytes"),
    ] {
        let error = Scenario::from_link(link).unwrap_err();
        assert!(error.key == "program" && error.message.contains(words), "{error}");
    }
}

#[test]
fn source_as_people_save_and_paste_it_is_the_same_program() {
    let source = example("lelann");
    let indented: String = source
        .lines()
        .map(|line| if line.is_empty() { "\n".into() } else { format!("\t  {line}\n") })
        .collect();
    for saved in [format!("\u{feff}{source}"), source.replace('\n', "\r\n"), indented] {
        assert_eq!(scenario(&saved, "").get("program"), Some(source));
    }
    let start: Scenario = "labels=3,1,2".parse().unwrap();
    for it in crate::program::EXAMPLES {
        assert_eq!(start.opened(it.source.as_bytes()).unwrap().0.get("program"), Some(it.source));
    }
}

#[test]
fn a_program_takes_the_place_of_the_algorithm_and_keeps_the_network() {
    let built_in: Scenario = "algorithm=refai-hypercube&delay=1-3".parse().unwrap();
    let (program, _) = built_in.edited("program", example("floodmax")).unwrap();
    assert_eq!(
        (program.get("algorithm"), program.network(), program.get("delay")),
        (None, built_in.network(), built_in.get("delay"))
    );
    let (back, _) = program.edited("algorithm", "floodmax").unwrap();
    assert_eq!((back.get("program"), back.network()), (None, built_in.network()));

    let ring: Scenario = "labels=3,1,2&k=2&sleepers=relay&elect=min".parse().unwrap();
    let (program, dropped) = ring.edited("program", example("lelann")).unwrap();
    assert!(crate::run(&program).ok && program.network() == "ring:3" && dropped.contains(&"k"));
    assert_eq!(
        program.edited("topology", "hypercube:2").unwrap().0.get("program"),
        Some(example("lelann"))
    );
    assert_eq!(program.edited("program", "").unwrap().0.get("algorithm"), Some("chang-roberts"));
    for keys in ["algorithm=lelann", "elect=min", "elections=0"] {
        assert!(Scenario::from_program(example("lelann"), keys).is_err(), "{keys}");
    }
}

#[test]
fn editing_a_program_keeps_its_model() {
    let source = class(&["def on_election(self): pass"]);
    let model = "k=2&elect=none&ports=scrambled&starters=random:2@1-5&elections=0@9&without=n";
    let (edited, dropped) =
        scenario(&source, model).edited("program", &format!("{source}\n# x")).unwrap();
    assert_eq!(dropped, [""; 0]);
    assert_eq!(edited.edited("program", example("lelann")).unwrap().1, ["elections"]);
}

#[test]
fn a_rival_elects_what_the_program_elects() {
    let program = scenario(&class(&["elects = 'min'"]), "labels=3,1,2");
    let rival = program.rival("lelann").unwrap();
    assert_eq!((rival.get("program"), crate::run(&rival).leaders[0].label), (None, 1));
}

#[test]
fn enumeration_gives_the_exact_mean() {
    // n times the harmonic number, for n = 6.
    let summary =
        &experiment(&scenario(example("chang-roberts"), "topology=ring:6"), Trials::All, &[])
            .unwrap()[0];
    assert!((summary.mean.unwrap() - 14.7).abs() < 1e-9 && summary.failures == 0);
}

#[test]
fn a_large_ring_is_cheap() {
    let report =
        crate::run(&scenario(example("chang-roberts"), "topology=ring:100000&labels=ascending"));
    assert_eq!((report.ok, report.messages), (true, 199_999));
}
