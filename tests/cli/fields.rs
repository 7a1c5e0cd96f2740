//! The documented fields of JSON and CSV. Later output may have more fields and columns, and no fewer.

use serde_json::Value;

use crate::sandbox::{Sandbox, project};

/// These hold messages, whose words are not promised.
const MESSAGES: [&str; 6] = ["reason", "first", "refusal", "title", "question", "detail"];

/// JSON as it is, and CSV as a list of rows. A cell is named by its column's place and name, and is null if empty.
fn parse(output: &str) -> Value {
    if output.starts_with('{') {
        return serde_json::from_str(output).unwrap();
    }
    let mut reader = csv::Reader::from_reader(output.as_bytes());
    let names = reader.headers().unwrap().clone();
    let row = |record: csv::Result<csv::StringRecord>| {
        let cell = |(place, (name, cell)): (usize, (&str, &str))| {
            (format!("{place} {name}"), if cell.is_empty() { Value::Null } else { cell.into() })
        };
        names.iter().zip(&record.unwrap()).enumerate().map(cell).collect::<Value>()
    };
    reader.records().map(row).collect()
}

/// Whether `now` has all that `released` has: the same values, or if those are not promised, the same types.
fn keeps(released: &Value, now: &Value, same_values: bool) -> bool {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => released.iter().all(|(key, value)| {
            let is_message = MESSAGES.contains(&key.rsplit(' ').next().unwrap());
            now.get(key).is_some_and(|now| keeps(value, now, same_values && !is_message))
        }),
        (Value::Array(released), Value::Array(now)) if same_values => {
            released.len() == now.len() && released.iter().zip(now).all(|(a, b)| keeps(a, b, true))
        }
        (Value::Array(released), Value::Array(now)) => {
            released.iter().all(|item| now.iter().any(|now| keeps(item, now, false)))
        }
        // A mean stroke was released with each step rounded to 30 bits.
        (Value::Number(released), Value::Number(now)) if same_values && released.is_f64() => {
            (released.as_f64().unwrap() - now.as_f64().unwrap()).abs() < 1e-8
        }
        _ if same_values => released == now,
        _ => std::mem::discriminant(released) == std::mem::discriminant(now),
    }
}

#[test]
fn json_and_csv_keep_every_field() {
    let sandbox = Sandbox::new();
    sandbox.write("ring", "ooo\no#o\n.oo\n");
    sandbox.write("mine", "grid,count\n3x3,389112\n2x3,1269\n5x5,2.36058E+23\n2x2,\n");
    sandbox.write("list", "1-2-3-4\n1-2-3-4\n1-1-2-3\nnone\n");
    let stored = std::fs::read_to_string(project("tests/stored/outputs.txt")).unwrap();
    let cases: Vec<&str> = stored.split("\n\n").skip(1).collect();
    assert_eq!(cases.len(), 109);
    for case in cases {
        let (line, released) = case.split_once('\n').unwrap();
        let [mark, code, command] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (exit_code, output) = sandbox.run(command);
        assert_eq!(exit_code.to_string(), code, "{command}");
        assert!(keeps(&parse(released), &parse(&output), mark == "="), "{case}\nis now\n{output}");
    }
}
