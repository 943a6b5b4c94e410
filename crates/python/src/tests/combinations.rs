//! Every operator, built-in and method on every awkward value, against CPython.

use super::{call_handler, theirs, without_message};

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "-1",
    "3",
    "-7",
    "True",
    "0.0",
    "-0.0",
    "2.5",
    "-1.5",
    "1e300",
    "2**53 + 1",
    "float('inf')",
];
const OTHERS: &[&str] = &[
    "None",
    "''",
    "'ab'",
    "' a,b  é '",
    "()",
    "(1, 2)",
    "[]",
    "[1, 2]",
    "[3, 'a', 1]",
    "[(1, 2)]",
    "{1: 2}",
    "{'a': 1, 'b': 0}",
    "set()",
    "{1, 2}",
    "frozenset([2])",
    "range(3)",
    "range(5, 0, -2)",
    "deque([1, 2])",
    "{1: 2}.keys()",
    "Counter([1, 1])",
];
const FEW: &[&str] =
    &["0", "1", "-2", "9", "None", "''", "'a'", "','", "[1]", "(2, 5)", "{2}", "{1: 0}"];

/// Runs each statement, which sets `r`, here and on CPython. A refusal is not a difference.
fn compare(statements: Vec<String>, with_messages: bool) {
    let program = |statements: &[String]| {
        let cases = statements.iter().map(|it| {
            format!("    try: {it}; print(repr(sorted(map(repr, r)) if isinstance(r, (set, frozenset)) else r), type(r).__name__)\n    except Exception as e: print(type(e).__name__, repr(str(e)))\n")
        });
        "from collections import deque, Counter\nimport math\ndef handler():\n".to_string()
            + &cases.collect::<String>()
    };
    let batches: Vec<&[String]> = statements.chunks(100).collect();
    let (expected, same_words) =
        theirs(&batches.iter().map(|it| program(it) + "handler()").collect::<Vec<_>>());
    let mut faults = Vec::new();
    let mut refused = 0;
    for (batch, expected) in batches.into_iter().zip(expected) {
        assert_eq!(expected.lines().count(), batch.len(), "{expected}");
        let together = call_handler(&program(batch)).unwrap_or_default();
        for (index, (statement, expected)) in batch.iter().zip(expected.lines()).enumerate() {
            let alone = || {
                call_handler(&program(&batch[index..=index])).map(|it| it.trim_end().to_string())
            };
            match together.lines().nth(index).map_or_else(alone, |line| Ok(line.into())) {
                Ok(found) if found == expected => {}
                Ok(found)
                    if !(with_messages && same_words)
                        && without_message(&found) == without_message(expected) => {}
                Ok(found) => {
                    faults.push(format!("{statement}\n   ours: {found}\nCPython: {expected}"))
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused * 25 < statements.len(), "{refused} of {} were refused", statements.len());
    let shown: Vec<_> = faults.iter().step_by(faults.len() / 30 + 1).cloned().collect();
    assert!(faults.is_empty(), "{} differ:\n{}", faults.len(), shown.join("\n"));
}

/// The template with `$` replaced by each value in turn.
fn each(templates: impl IntoIterator<Item = impl AsRef<str>>, values: &[&str]) -> Vec<String> {
    let fill =
        |template: &str| values.iter().map(|it| template.replacen('$', it, 1)).collect::<Vec<_>>();
    templates.into_iter().flat_map(|it| fill(it.as_ref())).collect()
}

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[test]
fn operators() {
    let all = [NUMBERS, OTHERS].concat();
    let mut signs = words("+ - * / // % & | ^ == != < >= in");
    signs.push("not in");
    let mut templates =
        each(["r = ($) $ ($)"], &all).iter().flat_map(|it| each([it], &signs)).collect::<Vec<_>>();
    templates.extend(each(
        ["r = ($)[$]", "r = $; r += $", "r = $; r |= $", "r = $; r[$] = 0", "r = $; del r[$]"],
        &all,
    ));
    let mut statements = each(templates, &all);
    // CPython would spend all its memory on these.
    statements.retain(|it| !(it.contains(" * ") && it.contains("2**53")));
    let small = &NUMBERS[..10];
    statements
        .extend(each(each(["r = ($) ** ($)", "r = ($) << ($)", "r = ($) >> ($)"], small), small));
    // `libm` and the C library differ in the last digit of this one.
    statements.retain(|it| it != "r = (2.5) ** (2.5)");
    statements.extend(each(
        ["r = -($)", "r = ~($)", "r = not ($)", "r, = $", "a, *r = $", "r = [*($)]", "r = {**($)}"],
        &all,
    ));
    compare(statements, true);
}

#[test]
fn slices() {
    let bounds = ["None", "-9", "-2", "0", "3", "9"];
    let templates = [
        "r = 'abcdé'[$:$:$]",
        "r = range(1, 15, 3)[$:$:$]",
        "r = [0, 1, 2, 3]; del r[$:$:$]",
        "r = [0, 1, 2, 3]; r[$:$:$] = 'xy'",
    ];
    compare(each(each(each(templates, &bounds), &bounds), &bounds), true);
}

#[test]
fn functions() {
    let all = [NUMBERS, OTHERS].concat();
    let of_one = words(
        "abs all any bin bool callable chr dict float frozenset hex int len list max min ord range repr round set sorted str sum \
         tuple deque Counter math.floor math.ceil math.sqrt math.log2 math.isinf math.gcd",
    );
    let mut statements = each(each(["r = $($)"], &of_one), &all);
    statements.extend(each(
        [
            "r = list(reversed($))",
            "r = list(enumerate($))",
            "r = list(zip($, 'xy'))",
            "r = ','.join($)",
        ],
        &all,
    ));
    statements.extend(each(["r = hash($)"], NUMBERS));
    statements.extend(each(
        each(["r = divmod($, $)", "r = max($, $)", "r = math.fmod($, $)"], NUMBERS),
        NUMBERS,
    ));
    statements.extend(each(
        each(["r = round($, $)"], &["0.125", "2.675", "-15", "25", "1234.5", "1e22"]),
        &["-1", "0", "2"],
    ));
    let texts = [
        "' 12 '", "'-1_0'", "'1__0'", "'+-1'", "'1.5'", "'1e3'", "'.5'", "'-Inf'", "'nan'",
        "'0x1f'", "'1 2'",
    ];
    statements.extend(each(["r = int($)", "r = float($)", "r = int($, 16)"], &texts));
    compare(statements, false);
}

#[test]
fn methods() {
    let kinds = [
        (
            "' a,b  é,a'",
            "capitalize center count endswith find index isalpha isdigit islower isspace ljust lower lstrip partition removeprefix replace rfind rjust rpartition rsplit rstrip split startswith strip swapcase title upper zfill",
        ),
        ("[1, 9, 1, 0]", "append clear copy count extend index insert pop remove reverse sort"),
        (
            "deque([1, 9, 0], 4)",
            "append appendleft count extend extendleft index insert pop popleft remove rotate",
        ),
        ("{1: 2, 'a': 3}", "clear copy get items keys pop popitem setdefault update values"),
        ("(1, 9, 1)", "count index"),
    ];
    let mut statements = Vec::new();
    for (value, methods) in kinds {
        let calls = |arguments: &str| {
            each([format!("x = {value}; r = (x.$({arguments}), x)")], &words(methods))
        };
        statements.extend(
            [calls(""), each(calls("$"), FEW), each(each(calls("$, $"), &FEW[..8]), &FEW[..8])]
                .concat(),
        );
    }
    let reading =
        words("union intersection difference symmetric_difference issubset issuperset isdisjoint");
    statements.extend(each(each(["r = {1, 2}.$($)"], &reading), FEW));
    let changing = words(
        "update intersection_update difference_update symmetric_difference_update discard remove",
    );
    statements.extend(each(each(["r = {1, 2}; r.$($)"], &changing), FEW));
    compare(statements, false);
}

#[test]
fn formats() {
    let values = [
        "0",
        "-42",
        "1234567",
        "True",
        "0.0",
        "-0.5",
        "2.675",
        "1e-7",
        "123456789.125",
        "1e16",
        "-math.inf",
        "'né'",
        "None",
    ];
    let specifications = words(
        "5 <6 ^7 *>9 =+8 08 +, 012, _ d #x #010b _b o .0f .3f 010,.2f e .1E g .3g .10g .1 .4 % .1% s >4.1s c q",
    );
    let mut statements = each(each(["r = format($, '$')"], &values), &specifications);
    statements.extend(each(
        each(
            ["r = '%$' % ($,)"],
            &words("s r 6s -6r .1s d 05d +d -5d .4d x #X o f 8.2f e g .2g y"),
        ),
        &values,
    ));
    compare(statements, true);
}
