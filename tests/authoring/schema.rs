//! `juiz schema`.

use crate::common::{Bench, Finished, repository};
use crate::new::{KINDS, new};
use crate::reference::printed;
use serde_json::Value;
use std::fs;
use std::process::Command;

/// Every key of every table, with its own schema.
fn keys(schema: &Value) -> Vec<(&String, &Value)> {
    match schema {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(parts) => {
            let own = schema["properties"].as_object().into_iter().flatten();
            own.chain(parts.values().flat_map(keys)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_key_is_described() {
    let schema: Value = serde_json::from_str(&printed(&["schema"])).unwrap();
    let keys = keys(&schema);
    assert!(["title", "generate", "percent"].iter().all(|key| keys.iter().any(|own| own.0 == key)));
    for (key, own) in keys {
        assert!(own["description"].as_str().is_some_and(|text| text.len() > 8), "{key}: {own}");
    }
}

#[test]
fn a_new_package_points_to_the_schema() {
    let bench = Bench::empty();
    new(&bench, &["made"]).has_status(0);
    let spec = fs::read_to_string(bench.path("made/problem.toml")).unwrap();
    let name = spec.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
    assert_eq!(fs::read_to_string(bench.path("made").join(name)).unwrap(), printed(&["schema"]));
}

/// Prints whether each TOML file fits the schema.
const VALIDATE: &str = "
import json, sys, tomllib, jsonschema
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
for path in sys.argv[2:]:
    print(jsonschema.Draft7Validator(schema).is_valid(tomllib.load(open(path, 'rb'))))
";

#[test]
#[ignore = "needs Python's jsonschema"]
fn a_validator_agrees_with_juiz() {
    let bench = Bench::with_test("", "1", "1");
    let mut cases = Vec::new();
    for kind in KINDS {
        new(&bench, &[kind, "--kind", kind]).has_status(0);
        cases.push((bench.path(kind).join("problem.toml"), true));
    }
    for problem in fs::read_dir(repository("problems")).unwrap() {
        cases.push((problem.unwrap().path().join("problem.toml"), true));
    }
    bench.write("problem/statement.md", "Text");
    let test = "[[test]]\nname = 'a'\noutput = ''";
    for (index, (toml, is_valid)) in [
        ("time_limit = 1.5\nmemory_limit = '1 GB'\noutput_limit = 8", true),
        ("time_limit = ' 250 MS '\ntolerance = { relative = 1e-6 }", true),
        (
            &format!("{test}\nexit = 'any'\ninput_files = {{ a = {{ path = 'statement.md' }} }}"),
            true,
        ),
        ("[language.c]\ntime_factor = 2", true),
        ("time_limt = 1", false),
        ("time_limit = true", false),
        ("time_limit = '1 MiB'", false),
        ("time_limit = 1000", false),
        ("compare = 'roughly'", false),
        ("languages = 'c'", false),
        ("[language.c]\ntime = 2", false),
        ("[[group]]\nname = 'secret'\npoints = -1", false),
        ("[[group]]\npoints = 1", false),
        (&format!("{test}\nimput = ''"), false),
        (&format!("{test}\nexit = 256"), false),
    ]
    .into_iter()
    .enumerate()
    {
        let toml = format!("title = 'Test'\n{toml}");
        bench.write("problem/problem.toml", &toml);
        bench.run("statement", &["problem"]).has_status(if is_valid { 0 } else { 2 });
        cases.push((bench.write(&format!("{index}.toml"), toml), is_valid));
    }
    cases.push((bench.write("untitled.toml", ""), false));

    let mut python = Command::new("python3");
    python.args(["-c", VALIDATE]).arg(bench.write("schema.json", printed(&["schema"])));
    let finished = Finished::of(python.args(cases.iter().map(|(path, _)| path)));
    let found: Vec<_> = finished.has_status(0).stdout.lines().collect();
    assert_eq!(found.len(), cases.len());
    for ((path, is_valid), found) in cases.iter().zip(found) {
        assert_eq!(found == "True", *is_valid, "{}", fs::read_to_string(path).unwrap());
    }
}
