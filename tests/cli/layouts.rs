//! Layout files.

use crate::sandbox::Sandbox;

#[test]
fn a_layout_counts_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let points = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
    let written = |form: fn(i64, i64) -> String| {
        points.iter().map(|&(row, column)| form(row, column)).collect::<String>()
    };
    for text in [
        "ooo\no.o\nooo".to_owned(),
        "\u{feff}\r\nOOO \r\nO.O\r\nOOO\r\n\r\n".to_owned(),
        "My ring\n\n  o o o\n  o . o\n  o o o\n".to_owned(),
        "o;o;o\no;.;o\no;o;o\n;;\n".to_owned(),
        "\"o\",\"o\",\"o\"\r\"o\",\".\",\"o\"\r\"o\",\"o\",\"o\"\r".to_owned(),
        written(|row, column| format!("{row} {column}\n")),
        written(|row, column| format!(" ({row}, {column}),\r\n\r\n")),
        written(|row, column| format!("{}\t{}\n", row * 999_999_937, column * 999_999_937)),
        ",,,\n,o,o,o,\n,o,.,o,\n,o,o,o,\n".to_owned(),
        "3x3 without its centre\nx,y,z\n".to_owned()
            + &written(|row, column| format!("{row},{column},7,,\n")),
        "Ring\nX;Y\n".to_owned() + &written(|row, column| format!("{row};{column}\n")),
        format!(
            "{{\"dimensions\":2,\"points\":[{}]}}",
            written(|row, column| format!("[{row},{column}],")).trim_end_matches(',')
        ),
    ] {
        sandbox.write("ring", &text);
        for engine in ["auto", "naive"] {
            assert_eq!(sandbox.total(&format!("--layout ring --engine {engine}")), "63984", "{text}");
        }
    }
}

#[test]
fn a_doubtful_layout_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (text, words) in [
        ("ooo\noo\n", ["line 2", "ragged"]),
        ("ooo\noxo\n", ["line 2", "'x'"]),
        ("xxx\nooo\n", ["line 1", "'x'"]),
        ("ooo\n\nooo\n", ["line 2", "empty"]),
        (" o o\no o\n", ["line 2", "blank"]),
        (",o,\no,,\n,,o", ["line 2", "blank"]),
        ("ooo  first row\nooo\nooo", ["line 1", "title or a row"]),
        ("first row: ooo\nooo\nooo", ["line 1", "title or a row"]),
        ("0 0 # origin\n0 1\n0 2\n1 1", ["line 1", "broken point"]),
        (",r,c\n0,0,0\n1,0,2\n2,0,1", ["line 1", "column 1"]),
        ("0,0,0\n1,0,2\n2,0,1", ["line 1", "index"]),
        ("r c\n1 0 0\n2 0 2", ["line 1", "2 columns"]),
        ("0,0\n1,2\n0,0\n", ["line 3", "duplicate"]),
        ("0,0\n1,1,1\n", ["line 2", "3 coordinates"]),
        ("0,0\n1.5,1\n", ["line 2", "whole number"]),
        ("0,0\n1,99999999999999999999\n", ["line 2", "limit"]),
        ("NaN,0\n1,1\n", ["line 1", "broken point"]),
        ("id,x,y\n1,0,0\n", ["line 1", "'id'"]),
        ("{\"dimensions\":1,\"points\":[[0],\n[0]]}", ["line 2", "duplicate"]),
        ("{\"dimensions\":1,\"points\":[[0]],\"walls\":[]}", ["line 1", "unknown field"]),
        (&"o".repeat(4097), ["line 1", "4096"]),
        (&"o".repeat(2 << 20), ["1 MiB", "larger"]),
    ] {
        sandbox.write("bad", text);
        sandbox.says("--layout bad", 2, &words);
    }
}

#[test]
fn text_draws_the_numbered_dots() {
    let sandbox = Sandbox::new();
    sandbox.write("small", "o#o\n.o.\n");
    assert!(sandbox.ok("--layout - --free-points 1 < small").starts_with("1  #  2\n.  3  .\n\n4\n"));
}

#[test]
fn free_points_come_from_the_flag_or_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("row", r#"{"dimensions":1,"points":[[0],[1],[2]],"free_points":1}"#);
    // The same as a fourth dot off the line.
    assert_eq!([sandbox.total("--layout row"), sandbox.total("1x3 --free-points 1")], ["18", "18"]);
}

#[test]
fn a_files_name_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write("=a_<b>&é%", "oo\noo\n");
    for (format, escaped) in [
        ("csv", "\nlayout =a_"),
        ("svg", "&lt;b&gt;&amp;"),
        ("latex", r"a\_$<$b$>$\&é\%"),
        ("bfile", r"\u{e9}"),
    ] {
        sandbox.prints(&format!("table 2x2 --layout '=a_<b>&é%' --format {format}"), 0, &[escaped]);
    }
}

#[test]
fn a_layout_file_is_never_counted_as_another_in_silence() {
    let sandbox = Sandbox::new();
    for (text, code, said, total) in [
        ("1 2 3\n4 5 6\n7 8 9", 0, "the numbered dots of a grid: 9 points in 2 dimensions", "389112"),
        ("0,1,2\n3,4,5", 0, "the numbered dots of a grid", "1268"),
        ("x y z\n1 1 1\n1 0 1\n0 1 1", 0, "coordinates: 3 points in 3 dimensions", "total  "),
        ("1 1 1 1\n1 0 0 1\n1 1 0 1\n0 1 1 1", 2, "  oooo\n  o..o\n  oo.o\n  .ooo\n", ""),
        ("7 8 9\n4 5 6\n1 2 3", 2, "  ooo\n  ooo\n  ooo\n", ""),
        ("1 2 3\n4 0 5\n6 7 8", 2, "  ooo\n  o.o\n  ooo\n", ""),
        ("0 0 1\n0 2 2\n0 1 3\n1 1 4", 2, "column 3 could be an index", ""),
        ("x,y,r\n0,0,5\n0,2,5\n0,1,7\n1,1,5", 2, "column 3 'r', which is no coordinate", ""),
        ("4 2\n0 0\n0 2\n0 1\n1 1", 2, "line 1 could be the size", ""),
        ("Sxxe\noooo\noooo", 2, "line 1, 'Sxxe'", ""),
        ("Our phone\nooo\no#o", 0, "a picture: 5 points in 2 dimensions, 1 wall, 1 title line", "total  "),
        ("i,x,y\n1,0,0\n2,0,2\n3,0,1\n4,1,1", 2, "column 1 'i'", ""),
        ("SoE\nooo\nooo", 2, "line 1, 'SoE'", ""),
    ] {
        sandbox.write("mine", text);
        assert!(sandbox.says("--layout mine --quiet", code, &[said]).contains(total), "{text}");
    }
}
