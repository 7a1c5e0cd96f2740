//! A file that passes `verify` no longer does once a claim in it is made false, or a wrong count is added.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::sandbox::Sandbox;

/// A file in each form, or the command that writes it, with its flags. Every count, grid, rule and length in it matters.
const PASSING: [(&str, &str); 19] = [
    ("grid,rule,length,count\n2x4,king,5,512\n3x3,gcd,4,1624\n", ""),
    ("count;min_length;grid\n2760;4;2x4\n", "--rule king"),
    ("length\tcount\n4\t1624\n5\t7152\n", "--grid 3x3"),
    (
        "## 3x3\n\n| k | patterns |\n|---|---|\n| 4 | 1624 |\n\n## 2x4, king\n\n| k | patterns |\n|---|---|\n| 5 | 512 |\n",
        "",
    ),
    ("Rule: king\nlength  2x4  3x3\n     5  512  1208\n", ""),
    ("3x3\n4 dots: 1624\n5 dots: 7152\ntotal: 389112\n", ""),
    ("4 1624\n5 7152\n", "--grid 3x3"),
    ("389112\n", "--grid 3x3"),
    (
        "  Len  Count\n    4   1624\n    5   7152\n────────────\n  Total  8776\n  Points   9\n",
        "--grid 3x3 --max-length 5",
    ),
    ("{\"king\": [\n{\"grid\": \"2x4\", \"length\": 5, \"count\": 512}\n]}\n", ""),
    ("{\n\"4\": 1624,\n\"5\": 7152\n}\n", "--grid 3x3"),
    ("3x3 --max-length 5 --format json", ""),
    ("3x3 --max-length 5", ""),
    ("3x3 --max-length 5 --by turns", ""),
    ("3x3 --max-length 5 --by start", ""),
    ("3x3 --max-length 5 --by length,turns --format markdown", ""),
    ("table 2x4 3x3 --rule gcd,king --max-length 5 --format json", ""),
    ("table 2x4 3x3 --rule gcd,king --max-length 5", ""),
    ("3x3 --max-length 5 --format bfile", ""),
];

/// The file with one grid, rule, length or count changed, for each of them.
fn changes(text: &str) -> Vec<String> {
    let mut changes = Vec::new();
    for word in text.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '.') {
        let at = word.as_ptr().addr() - text.as_ptr().addr();
        let changed = match word {
            "3x3" | "2x4" => "3x4".to_owned(),
            "gcd" | "king" => "rook".to_owned(),
            // A range of lengths that grows stays true.
            "5" => "4".to_owned(),
            _ if let Ok(number) = word.parse::<u64>() => (number + 1).to_string(),
            _ => continue,
        };
        changes.push(format!("{}{changed}{}", &text[..at], &text[at + word.len()..]));
    }
    changes
}

/// The file with a wrong count added as a line, a column or a key.
fn additions(text: &str) -> Vec<String> {
    let lines: Vec<&str> = text.lines().collect();
    let new_lines = [
        "3x3 has 389113 patterns",
        "## We found 389113",
        "# also 389113",
        "Length five gives 71530",
        "389113",
        "4 16250",
        "389113,",
        "sum: 389,113",
    ];
    let rests = [
        ",16250",
        " 16250",
        "  16250",
        " # 16250",
        "; 16250",
        " 16250 |",
        " \"also\": 389113,",
        " \"4x4\": 10000,",
    ];
    let mut added = Vec::new();
    for nth in 0..=lines.len() {
        let above = lines[..nth].join("\n");
        let below = lines[nth..].join("\n");
        added.extend(new_lines.map(|line| format!("{above}\n{line}\n{below}")));
        added.extend(rests.map(|rest| format!("{above}{rest}\n{below}")));
    }
    added
}

#[test]
fn no_false_claim_passes() {
    let sandbox = Sandbox::new();
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    let mut tried = 0;
    for (source, flags) in PASSING {
        let text = if source.ends_with('\n') { source.to_owned() } else { sandbox.ok(source) };
        sandbox.write("mine", &text);
        sandbox.ok(&format!("verify mine --strict {flags}"));
        for mutant in changes(&text).iter().chain(additions(&text).sample(random, 40)) {
            sandbox.write("mine", mutant);
            let (code, report) = sandbox.run(&format!("verify mine {flags}"));
            assert!((1..=2).contains(&code), "{mutant}\n{report}");
            tried += 1;
        }
    }
    assert!(tried > 800, "only {tried} files were tried");
}
