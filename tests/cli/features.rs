//! Knight moves, overlaps, turns, crossings and stroke.

use lockcount::{By, Estimator, Options, Plan, Problem};
use serde_json::json;

use crate::sandbox::Sandbox;

/// From a brute force that shares nothing with this program. Each range is the one that
/// github.com/RUB-SysSec/APC publishes.
#[test]
fn the_phone_has_these_distributions() {
    let sandbox = Sandbox::new();
    let distributions: [(&str, u64, &[u32]); 5] = [
        ("knight-moves", 0, &[45912, 119800, 126808, 70448, 21608, 4064, 424, 48]),
        ("overlaps", 0, &[139880, 159480, 69896, 16912, 2688, 256]),
        ("turns", 1, &[168, 2544, 11048, 37160, 90432, 141600, 106160]),
        (
            "crossings",
            0,
            &[
                47688, 79568, 70464, 62744, 45968, 30968, 20632, 13176, 8808, 4264, 2560, 1008, 872, 208,
                136, 48,
            ],
        ),
        (
            "stroke",
            3,
            &[488, 1672, 4480, 9304, 19688, 33384, 49592, 64752, 70488, 62424, 43408, 20624, 6976, 1592, 240],
        ),
    ];
    for (by, first, counts) in distributions {
        let table = sandbox.json(&format!("3x3 --by {by} --double-check"));
        let expected =
            (first..).zip(counts).map(|(value, count)| json!({"value": value, "count": count.to_string()}));
        assert_eq!(
            (&table["by"], &table["values"], &table["total"]),
            (&json!(by), &expected.collect(), &json!("389112"))
        );
    }
    sandbox.prints("3x3 --by knight-moves", 0, &["45912", "11.80%", "100.00%", "mean is 1.7846"]);
    sandbox.prints(
        "3x3 --by turns --format csv",
        0,
        &["high,by,value\n3x3,gcd,,4,9,exact,168,7.39,,,,turns,1\n"],
    );
    sandbox.prints("3x3 --by end --format csv", 0, &[",end,9\n"]);
    let chart = sandbox.prints("3x3 --by stroke --format svg", 0, &[">stroke (whole part)<"]);
    let height =
        |bar: &str| bar.split("height=\"").nth(1).unwrap().split('"').next().unwrap().parse::<f64>().unwrap();
    let heights: Vec<f64> = chart.lines().filter(|line| line.starts_with("<rect x=")).map(height).collect();
    let strokes = distributions[4].2;
    assert_eq!(heights.len(), strokes.len());
    for (height, &count) in heights.iter().zip(strokes) {
        assert!((height / heights[8] - f64::from(count) / f64::from(strokes[8])).abs() < 1e-3);
    }
}

#[test]
fn a_table_is_the_same_in_any_memory_and_resumes() {
    let sandbox = Sandbox::new();
    let expected = sandbox.ok("3x5 --by overlaps --at 3=1..5 --engine layered");
    assert_eq!(
        sandbox.ok("3x5 --by overlaps --at 3=1..5 --engine sweep --memory 60K --checkpoint job"),
        expected
    );
    assert_eq!(sandbox.ok("job merge job"), expected);
}

#[test]
fn what_is_out_of_reach_or_has_no_meaning_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.says("5x5 --by crossings", 2, &["lockcount estimate --by crossings", "--max-length"]);
    for command in ["3x3 --by turns", "estimate 3x3 --by stroke", "check 3x3 1-2-3-6 --features"] {
        sandbox.says(&format!("{command} --free-points 1"), 2, &["free points"]);
    }
    sandbox.says("3x3 --by turns --engine sweep", 2, &["the sweep engine does not count by turns"]);
    sandbox.says("3x3 --at 0=1", 2, &["--at", "from 1"]);
    sandbox.says("3x3 --at 2", 2, &["--at", "2=5"]);
}

#[test]
fn check_gives_the_features_of_each_pattern() {
    let sandbox = Sandbox::new();
    let pattern = &sandbox.json("check 3x3 5-1-9-4-3 --features")["patterns"][0];
    let features = ["knight_moves", "overlaps", "turns", "crossings"].map(|name| pattern[name].clone());
    assert_eq!(features, [2, 1, 3, 2].map(|value| json!(value)));
    assert!((pattern["stroke"].as_f64().unwrap() - (3.0 * 2_f64.sqrt() + 2.0 * 5_f64.sqrt())).abs() < 1e-12);
    sandbox.prints(
        "check 3x3 1236 --features --format csv",
        0,
        &[
            "reason,knight_moves,overlaps,turns,crossings,stroke,line,length,start,end\n",
            "true,,0,0,1,0,3.0,1,4,1,6\n",
        ],
    );
    // These steps pass each other in space, and only their shadows cross.
    assert_eq!(sandbox.json("check 2x2x2 1-4-6-7 --features")["patterns"][0]["crossings"], 0);
    assert_eq!(sandbox.json("check 2x2x2 1-8-2-7 --features")["patterns"][0]["crossings"], 1);
}

/// √(n² + 1) + √(m² − 1) with m = n − 1 is below 2n − 1 by far less than a float can tell.
#[test]
fn the_whole_part_of_a_stroke_is_exact() {
    let sandbox = Sandbox::new();
    // m² − 1 = (2k²)² + (2k)² for m = 2k² + 1. Here k = 10000.
    sandbox.write("far", "x,y\n-200000002,1\n0,0\n200000000,20000\n");
    assert_eq!(
        sandbox.json("--layout far --prefix 1-2 --min-length 3 --by stroke")["values"][0]["value"],
        400_000_002
    );
    sandbox.write("far", "x,y\n-200000000,1\n0,0\n200000000,20000\n");
    assert_eq!(
        sandbox.json("--layout far --prefix 1-2 --min-length 3 --by stroke")["values"][0]["value"],
        400_000_001
    );
}

#[test]
fn intervals_cover_the_exact_values_about_95_times_in_100() {
    let grid = |name: &str| Problem::builder(name.parse().unwrap()).build().unwrap();
    let tables = [By::Start, By::End, By::KnightMoves, By::Overlaps, By::Turns].map(|by| (grid("4x4"), by));
    for (problem, by) in tables.into_iter().chain([By::Crossings, By::Stroke].map(|by| (grid("2x5"), by))) {
        let counts = Plan::by(&problem, by, &Options::default()).unwrap().run(&()).unwrap();
        let exact =
            counts.distribution().unwrap().values().filter(|(_, count)| count * 100_u8 >= counts.total());
        let exact: Vec<(u64, f64)> =
            exact.map(|(value, count)| (value, count.to_string().parse().unwrap())).collect();
        let mut covered = 0;
        let mut mean = 0.0;
        for seed in 0..60 {
            let estimate = Estimator::new(&problem).by(by).seed(seed).threads(1).run(8000, &()).unwrap();
            let covers = |&&(value, count): &&(u64, f64)| {
                estimate.values().any(|(reached, interval)| {
                    reached == value && (interval.ends().0..=interval.ends().1).contains(&count)
                })
            };
            covered += exact.iter().filter(covers).count();
            mean += estimate.mean().unwrap_or(0.0) / 60.0;
        }
        let share = covered as f64 / (60 * exact.len()) as f64;
        assert!(
            exact.len() >= 5 && (0.91..0.985).contains(&share),
            "{by}: {share} of {} values",
            exact.len()
        );
        assert!((mean - counts.distribution().unwrap().mean().unwrap_or(0.0)).abs() < 0.02, "{by}");
    }
}

#[test]
fn a_value_that_no_sample_reached_is_not_shown_as_0() {
    let sandbox = Sandbox::new();
    let features = sandbox.json("estimate 4x4 --by knight-moves --samples 40");
    assert!(
        features["values"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["status"] == "estimate" && row["estimate"] != "0")
    );
    let dots = sandbox.json("estimate 8x8 --by start --samples 4");
    assert!(dots["values"].as_array().unwrap().iter().filter(|row| row["status"] == "unknown").count() >= 60);
    sandbox.prints("estimate 4x4 --by turns --samples 40", 0, &["No sample reached", "≈"]);
}

#[test]
fn verify_checks_features_and_positions() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "Turns,Count\n0,0\n1,168\n2,2545\n");
    sandbox.prints("verify mine --grid 3x3", 1, &["2 ok, 1 mismatch", "turns 2"]);
    sandbox.write("mine", "grid,at,length,count\n2x3,\"1=1,3 2=5 4=4,6\",4,12\n");
    sandbox.prints("verify mine", 0, &["at 4=4,6"]);
    let visits = r#"{"grid":{"dimensions":2,"points":[[0,0],[0,1],[1,0],[1,1]],"free_points":0},"visits":[[0],[1,2]],
        "requested_range":{"min_length":0,"max_length":2},"counts":[{"length":2,"count":"2"}],"total":"4"}"#;
    sandbox.write("mine", visits);
    sandbox.prints("verify mine", 0, &["\n2 ok\n"]);
}
