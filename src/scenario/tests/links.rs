//! Links, files and attributes: what they survive, and what they refuse.

use crate::Scenario;
use crate::scenario::{MAX_FILE_BYTES, MAX_LINK_BYTES};
use crate::tests::support::{link, refused, scenario};

const KEYS: &str = "v=1&algorithm=franklin&labels=3,10,2&starters=0,2@5&step=12.10";
const PAGE: &str = "https://example.edu/course/index.html";

fn encoded(text: &str) -> String {
    let byte = |byte: u8| match byte.is_ascii_alphanumeric() {
        true => char::from(byte).into(),
        false => format!("%{byte:02X}"),
    };
    text.bytes().map(byte).collect()
}

#[test]
fn a_link_survives_mail_chat_and_html() {
    let whole = format!("{PAGE}#{KEYS}");
    let mangled = [
        KEYS.into(),
        format!("#{KEYS}&"),
        format!("?{KEYS}"),
        format!("{PAGE}?{KEYS}#"),
        format!("{PAGE}?lang=en&x=2#{KEYS}&utm_source=mail&fbclid=x"),
        format!("file:///C:/course/index.html#{KEYS}"),
        format!("{PAGE}%23{KEYS}"),
        whole.to_uppercase(),
        whole.replace('&', "&amp;"),
        whole.replace('&', "&amp;amp;"),
        whole.replace('&', "&#38;"),
        whole.replace(',', "%2C").replace('@', "%40"),
        whole.replace(',', "%252c"),
        whole.replace(',', ",+"),
        whole.replace("labels", "lab%20els"),
        encoded(&whole),
        encoded(&encoded(&whole)),
        format!("https://safe.example.com/?url={}&data=05&reserved=0", encoded(&whole)),
        whole.replace("3,1", "3,1\r\n> "),
        whole.replace('=', "=3D").replace("frank", "frank=\r\n"),
        format!("<{whole}>."),
        format!("(see {whole})?"),
        format!("[my run]({whole}),"),
        format!("[{PAGE}#v=1&algorithm=fra…]({whole} \"My run\") is mine"),
        format!("**{}**", whole.replace('&', "\\&")),
        format!("<{}|my run> for you", whole.replace('&', "&amp;")),
        format!("my run<{whole}>\nThanks"),
        format!("{whole}<{whole}>"),
        format!("<a href=\"{}\">Q&A</a>", whole.replace('&', "&amp;")),
        format!("Here is my link: {whole} and it takes 21 messages. Q&A later?"),
        format!("{whole}, thanks"),
        format!("{whole}\n\nBest wishes,\nAda"),
        format!("{whole}\n2027-01-01 10:30"),
        format!("{whole}\t1/1/2027"),
        format!("{whole} (submitted late)"),
        format!("{} is mine", whole.replace("frank", "frank\n")),
        format!("{whole}?utm_source=mail&utm_medium=x"),
        format!("{PAGE}?v=20270101#{KEYS}"),
        format!("index.html?v=20270101#{KEYS}"),
        format!("{PAGE}?v=20270101&{KEYS}"),
        format!(
            "https://eur01.safelinks.protection.outlook.com/?url={}&data=05%7C02&reserved=0 ok",
            encoded(&whole)
        ),
        format!(
            "https://urldefense.proofpoint.com/v2/url?u={}&d=DwMF&c=x-y&e=",
            encoded(&whole).replace("%2F", "_").replace('%', "-")
        ),
        // `I0A` is "#@" in base 64.
        format!("https://urldefense.com/v3/__{}__;I0A!!Ab-c!xyz$", whole.replace(['#', '@'], "*")),
        format!("\u{feff}  “{whole}” \n"),
    ];
    for text in mangled {
        assert_eq!(link(&scenario(&text)), format!("#{KEYS}"), "{text}");
    }
    let typed = scenario("#algorithm=peterson improved is what I ran");
    assert_eq!(typed.get("algorithm"), Some("peterson-improved"));
    assert_eq!(scenario("#prompt=Who%20wins%3F See you").get("prompt"), Some("Who wins?"));
    for empty in
        ["", "#", PAGE, "index.html#", "index.html?v=20270101", "?v=3", "index.html?v=20270101#"]
    {
        assert_eq!(link(&scenario(empty)), "#v=1&algorithm=chang-roberts");
    }
}

#[test]
fn an_encoded_hash_sign_stays_in_its_value() {
    let program = "class A(Node):  # the first\n    pass";
    let keys =
        format!("program={}&topology=ring:5&prompt={}", encoded(program), encoded("Is #3 it?"));
    let whole = scenario(&format!("#{keys}"));
    assert_eq!(whole.get("prompt"), Some("Is #3 it?"));
    for text in [keys.clone(), format!("?{keys}"), format!("{PAGE}?{keys}")] {
        assert_eq!(link(&scenario(&text)), link(&whole), "{text}");
    }
}

#[test]
fn a_damaged_link_is_never_another_run() {
    let cases = [
        ("#v=1&labels=1,7,8...", "", "cut short"),
        ("#v=1&labels=1,7,8…", "labels", "not a whole number"),
        ("#v=1&labels=1,7,1%202,5", "labels", "wrapped"),
        ("#labels=10,70,8%0A0,30", "labels", "10,70,80,30"),
        ("#labels=10,70,8%0D%0A0,30", "labels", "10,70,8,0,30"),
        ("#v=1&labels=3,1,2\n14 March", "labels", "whole number"),
        ("#v=1&labels=1,7,8... and so on", "", "cut short"),
        ("#v=1&labels=1,7&see", "see", "cut short"),
        ("#v=1&seed=", "seed", "whole number"),
        ("#seed=1&seed=2", "seed", "keep one"),
        ("#v=2&colour=red", "v", "newer version"),
        ("#v=one", "v", "should be 1"),
        ("#algoritm=franklin", "algoritm", "Did you mean algorithm?"),
        ("#label=1,2", "label", "Did you mean labels?"),
        ("#n=8", "n", "topology=ring:8"),
        ("#x=8", "x", "Remove it"),
        ("https://example.edu/&seed=4", "https://example.edu/", "not key=value"),
    ];
    for (text, key, words) in cases {
        refused(Scenario::from_link(text), key, words, text);
    }
}

#[test]
fn any_prompt_comes_back_as_it_was() {
    let prompts =
        ["Who wins?", "50% + a&b=c #1...", "<b>\"é\"</b>\n> 1,2 3", "see a.html", "%41 v=3D", "12"];
    for prompt in prompts {
        let written = scenario("").with(&[("prompt", prompt)]).unwrap();
        let link = written.to_link().unwrap();
        for read in [
            Scenario::from_link(&format!("<{PAGE}{link}>.")),
            Scenario::from_file(&written.to_file().unwrap()),
        ] {
            assert_eq!(read.unwrap().get("prompt"), Some(prompt));
        }
    }
    assert_eq!(scenario("seed=3&prompt=see a.html").seed(), 3);
}

#[test]
fn files_as_editors_save_them() {
    let json = r#"{"algorithm": "franklin", "labels": [3, 10.0, "2"], "starters": [0, "2@5"],
                   "step": 12.10, "seed": null}"#;
    let files = [
        json.into(),
        format!("\u{feff}\r\n{}\r\n", json.replace('\n', "\r\n")),
        json.replace("algorithm", "Algorithm").replace("[3, 10.0, \"2\"]", "\"3 10 2\""),
        format!("My run\n{PAGE}#{KEYS}\n"),
        format!("[InternetShortcut]\r\nURL={PAGE}#{KEYS}\r\n"),
    ];
    for file in files {
        assert_eq!(Scenario::from_file(&file).map(|read| link(&read)), Ok(format!("#{KEYS}")));
    }
    let graph = Scenario::from_file(r#"{"algorithm": "yo-yo", "topology": [[0, 1], [1, 2]]}"#);
    assert_eq!(graph.unwrap().network(), "graph:0-1,1-2");
}

#[test]
fn bad_files_say_what_is_wrong() {
    let deep = format!("{{\"labels\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let cases = [
        ("", "", "JSON object"),
        ("[1, 2]", "", "JSON object"),
        ("{\"seed\": 1,}", "", "line 1 column"),
        ("{\"seed\": 1} {\"seed\": 2}", "", "broken"),
        ("{\0\"\0", "", "JSON is broken"),
        ("{\"seed\": 1, \"seed\": 2}", "seed", "keep one"),
        ("{\"seed\": 1.5}", "seed", "whole number"),
        ("{\"labels\": [1, null, 2]}", "labels", "null"),
        ("{\"labels\": [\"\", 1, 2]}", "labels", "blank"),
        ("{\"labels\": [[0, 5], [1, 3]]}", "labels", "table"),
        ("{\"starters\": [[0, 5]]}", "starters", "plain list"),
        ("{\"delay\": {\"min\": 1}}", "delay", "plain list"),
        ("{\"v\": 2, \"new\": 1}", "v", "newer"),
        ("{\"v\": 2, \"new\": {\"a\": 1}}", "v", "newer"),
        (&deep, "labels", "list integers"),
    ];
    for (text, key, words) in cases {
        refused(Scenario::from_file(text), key, words, text);
    }
}

#[test]
fn attributes_override_a_link_and_leave_the_host_s_own_alone() {
    let read = |attributes: &[(&str, &str)]| {
        Scenario::from_attributes(attributes.iter().map(|a| (a.0.into(), a.1.into())).collect())
    };
    let host = ["id", "class", "style", "title", "hidden", "data-v-1", "aria-label", "tabindex"];
    let own = [("link", "#algorithm=franklin&seed=4"), ("SEED", "5"), ("announce", "")];
    let all = [&host.map(|name| (name, "x"))[..], &own].concat();
    assert_eq!(link(&read(&all).unwrap()), "#v=1&algorithm=franklin&announce=true&seed=5");
    refused(read(&[("lables", "1,2")]), "lables", "labels?", "lables");
}

#[test]
fn links_and_files_have_their_limits() {
    let of_bytes = |bytes: usize| {
        let start = "#v=1&algorithm=chang-roberts&labels=";
        let spare = bytes - start.len() - 1;
        format!("{start}{}{}", "7,".repeat(spare / 2), &"77"[..1 + spare % 2])
    };
    let longest = of_bytes(MAX_LINK_BYTES);
    assert_eq!(scenario(&format!("{PAGE}{longest}")).to_link().as_ref(), Ok(&longest));
    for bytes in [MAX_LINK_BYTES + 1, 20 * MAX_LINK_BYTES] {
        refused(Scenario::from_link(&of_bytes(bytes)), "", "1 MB", "a long link");
    }
    let large = scenario("").with(&[("labels", &"7,".repeat(600_000))]).unwrap();
    refused(large.to_link(), "", "as a file", "many labels");
    assert_eq!(Scenario::from_file(&large.to_file().unwrap()).unwrap().setup().nodes(), 600_000);

    let padded = |bytes: usize| format!("{{\"seed\": 5{}}}", " ".repeat(bytes - 11));
    assert_eq!(Scenario::from_file(&padded(MAX_FILE_BYTES)).unwrap().seed(), 5);
    refused(Scenario::from_file(&padded(MAX_FILE_BYTES + 1)), "", "16 MB", "a large file");
}
