use serde_json::{Value, json};

use crate::support::*;

fn solve(flags: &[&str]) -> Result<String, String> {
    let output = meydan(&[&["solve"], flags].concat()).finish();
    let [out, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() {
        Ok(out)
    } else {
        Err(errors)
    }
}

fn moves(flags: &[&str]) -> Value {
    let answer: Value =
        serde_json::from_str(&solve(&[flags, &["--json"]].concat()).unwrap()).unwrap();
    answer["moves"].clone()
}

#[test]
fn each_move_gets_its_score_under_either_leftover_rule() {
    // The move stores one stone and ends the set, with three left over.
    let position = ["--position", "0,0,0,0,0,1/0,0,3,0,0,0"];
    assert_eq!(moves(&position), json!([{"pit": 6, "score": -2}]));
    let other_rule = [&position[..], &["--leftover", "empty-side"]].concat();
    assert_eq!(moves(&other_rule), json!([{"pit": 6, "score": 4}]));

    // Pit 1 captures the whole opposing row, and still does after pit 6.
    let text = solve(&["--position", " 1, 0,0,0,0,1 / 0,0,0,0,5,0"]).unwrap();
    assert!(
        text.starts_with("Pit  Score\n  1     +7\n  6     +7\n\nA best line"),
        "{text}"
    );
}

#[test]
fn memory_and_threads_change_no_score() {
    let position = ["--position", "1,1,1,1,1,1/1,1,1,1,1,1"];
    let cramped = [&position[..], &["--memory", "64M", "--threads", "3"]].concat();
    assert_eq!(moves(&position), moves(&cramped));
    assert_eq!(moves(&position).as_array().unwrap().len(), 6);
}

#[test]
fn a_wrong_flag_is_refused_with_its_cause() {
    let cases = [
        (
            "--position",
            "4,4,4,4,4,4",
            "two rows with a / between them",
        ),
        (
            "--position",
            "4,4,4,4,4/4,4,4,4,4,4",
            "a row has six pits, not 5",
        ),
        (
            "--position",
            "4,4,4,4,4,x/1,1,1,1,1,1",
            "a pit holds 0 to 48 stones, not \"x\"",
        ),
        ("--position", "256,0,0,0,0,0/1,1,1,1,1,1", "not \"256\""),
        (
            "--position",
            "255,255,0,0,0,0/1,1,1,1,1,1",
            "at most 48 stones",
        ),
        (
            "--position",
            "0,0,0,0,0,0/1,1,1,1,1,1",
            "each row needs a stone",
        ),
        ("--leftover", "nobody", "owner, empty-side"),
        ("--memory", "512", "at least 60"),
        ("--memory", "lots", "like 512MiB"),
        ("--threads", "0", "--threads"),
    ];
    for (flag, value, cause) in cases {
        let message = solve(&[flag, value]).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
