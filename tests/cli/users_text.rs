//! Users' text is read whole, and comes out as it went in.

use crate::sandbox::Sandbox;

#[test]
fn a_stray_quote_names_the_line_where_it_opens() {
    let sandbox = Sandbox::new();
    for rest in ["strict,king,plain", "strict,king,\"plain\""] {
        sandbox.write("mine", format!("policy,rule,note\n\nphone,gcd,\"the default\n{rest}"));
        assert_eq!(sandbox.says("table 3x3 --policies mine", 2, &["line 3: a quote opens"]), "");
    }
    sandbox.write("mine", "policy,note,start\n\na,\"two\nlines\",1\n\nb,,1,2");
    sandbox.says("table 3x3 --policies mine", 2, &["line 6: it has more cells"]);
    sandbox.write("study", "pattern,a,b\n1236,\"two\nlines\",\"open\n1236,x,y");
    sandbox.says("check 3x3 < study", 2, &["line 3: a quote opens"]);
}

#[test]
fn a_sum_below_the_policies_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "policy,start,end\na,1,\nTotal,,");
    sandbox.says("table 3x3 --policies mine", 2, &["line 3", "'Total'"]);
    sandbox.write("mine", "policy,min_length\na,4\nb,5\nTotal,9");
    sandbox.says("table 3x3 --policies mine", 2, &["line 4", "'Total'"]);
    sandbox.write("mine", "policy,start\ntotal,1");
    sandbox.prints("table 3x3 --policies mine", 0, &["38042"]);
}

#[test]
fn a_separator_at_the_end_of_every_line_makes_no_column() {
    let sandbox = Sandbox::new();
    sandbox.write("clean", "id,pattern\n1,1236\n");
    sandbox.write("trailing", "id,pattern,\n1,1236,\n");
    assert_eq!(sandbox.ok("check 3x3 --format csv < trailing"), sandbox.ok("check 3x3 --format csv < clean"));
}

#[test]
fn the_cells_of_a_study_are_carried_as_they_were() {
    let sandbox = Sandbox::new();
    for (study, name, text) in [
        ("id,\"Your pattern\n(dots 1-9)\",age\n1,1236,30", "age", "30"),
        ("\"first\nquestion\",pattern\nyes,1236", "first\nquestion", "yes"),
        ("pattern,\"The \"\"best\"\" one\"\n1236,a", "The \"best\" one", "a"),
        ("pattern\tmeta\n1236\t{\"a\":\"\"}", "meta", "{\"a\":\"\"}"),
        ("pattern,size,note\n1236,5\",\"two\nlines\"", "note", "two\nlines"),
        ("```csv\npattern,age\n1236,30\n```\n", "age", "30"),
        ("```json\n[{\"pattern\":\"1236\",\"age\":30}]\n```\n", "age", "30"),
    ] {
        sandbox.write("study", study);
        let patterns = sandbox.json("check 3x3 < study")["patterns"].clone();
        assert!(patterns[0][name] == text && patterns[1].is_null(), "{study}\n{patterns}");
    }
}

#[test]
fn the_flag_may_name_the_key_within_each_item() {
    let sandbox = Sandbox::new();
    for study in [
        r#"{"patterns":[{"dots":[1,2,3,6],"seen":5}]}"#,
        r#"{"pattern_count":1,"pattern_notes":{"a":1},"patterns":[[1,3,6,9]],"dots":[[1,2,3,6]]}"#,
    ] {
        sandbox.write("study", study);
        assert_eq!(sandbox.ok("check 3x3 --column dots < study"), "1-2-3-6  legal\n");
    }
}

#[test]
fn text_that_would_come_out_damaged_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("study", b"Gr\xfc\xdfe\nname,pattern\nAnna,1236\nM\xfcller,1236\n");
    for format in ["csv", "json"] {
        let output =
            sandbox.says(&format!("check 3x3 --format {format} < study"), 2, &["line 4", "CSV UTF-8"]);
        assert!(!output.contains("ller"), "{output}");
    }
    sandbox.says("check 3x3 < study", 0, &["2 legal"]);
    sandbox.write("study", b"L\xe4nge,pattern\n4,1236\n");
    sandbox.says("check 3x3 --format csv < study", 2, &["line 1", "CSV UTF-8"]);
    sandbox.write("mine", b"policy,note\nall,f\xfcr alle\n");
    sandbox.ok("table 3x3 --policies mine");
    sandbox.write("mine", b"policy,note\nL\xe4nge,\n");
    sandbox.says("table 3x3 --policies mine", 2, &["line 2", "CSV UTF-8"]);
}

#[test]
fn a_fence_makes_no_difference_to_a_layout() {
    let sandbox = Sandbox::new();
    for layout in
        ["oo\noo", "x,y\n0,0\n0,1\n1,0\n1,1", r#"{"dimensions":2,"points":[[0,0],[0,1],[1,0],[1,1]]}"#]
    {
        sandbox.write("layout", format!("```text\n{layout}\n```\n"));
        assert_eq!(sandbox.total("--layout layout"), "24");
    }
}

#[test]
fn the_names_of_policies_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "policy\nLänge\nAndroid’s\n1e3\n2x4\n1. x\n- y\na--b\nend\u{ffff}\n-inf\n");
    let table = "table 3x3 --policies mine --format";
    sandbox.prints(
        &format!("{table} latex"),
        0,
        &["\nLänge &", "\nAndroid’s &", "\n1e3 &", "\n2x4 &", "\na-{}-b &"],
    );
    sandbox.prints(&format!("{table} markdown"), 0, &["\n1\\. x: rule", "\n\\- y: rule"]);
    sandbox.prints(&format!("{table} csv"), 0, &[",'-inf\n"]);
    for flag in ["", "--no-title"] {
        roxmltree::Document::parse(&sandbox.ok(&format!("{table} svg {flag}"))).unwrap();
    }
}
