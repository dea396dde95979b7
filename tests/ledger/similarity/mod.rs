//! The copy check, through the real binary. A model wrote and labelled all of the code.

mod disguises;
mod entrants;
mod limits;
mod report;

use crate::course::Course;
use crate::support::{copy_tree, project, read_json};
use serde_json::Value;

/// Its class is one of `fixtures/similarity`.
fn sample_class(language: &str) -> Course {
    let course = Course::new(&[]);
    copy_tree(&project("tests/fixtures/similarity").join(language), &course.path("class"));
    course
}

struct Compared {
    printed: String,
    json: Value,
}

fn compare(course: &Course, options: &str) -> Compared {
    let printed = course.run(&format!("similar class --out out --all-pairs {options}"));
    Compared { printed, json: read_json(&course.path("out/similarity.json")) }
}

impl Compared {
    fn pairs(&self) -> &[Value] {
        self.json["pairs"].as_array().unwrap()
    }

    fn pair(&self, a: &str, b: &str) -> Option<&Value> {
        let is_it = |one: &Value, other: &Value| one == a && other == b;
        self.pairs().iter().find(|it| is_it(&it["a"], &it["b"]) || is_it(&it["b"], &it["a"]))
    }

    fn score(&self, a: &str, b: &str) -> f64 {
        let pair = self.pair(a, b).unwrap_or_else(|| panic!("no {a} and {b} in {}", self.json));
        pair["score"].as_f64().unwrap()
    }

    /// The members of each, in order.
    fn clusters(&self) -> Vec<String> {
        let members = |cluster: &Value| {
            let ids = cluster["members"].as_array().unwrap().iter();
            Vec::from_iter(ids.map(|id| id.as_str().unwrap())).join(" ")
        };
        let mut clusters =
            Vec::from_iter(self.json["clusters"].as_array().unwrap().iter().map(members));
        clusters.sort();
        clusters
    }

    fn cautions(&self) -> Vec<&str> {
        let cautions = self.json["cautions"].as_array().unwrap().iter();
        cautions.map(|caution| caution["kind"].as_str().unwrap()).collect()
    }
}
