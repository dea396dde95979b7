//! Chromium under ChromeDriver, so that keys arrive as a person's do.

use super::served::http;
use crate::browser::{chromium, chromium_flags};
use crate::support::wait_until;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

const NAMED_KEYS: [(&str, char); 8] = [
    ("Tab", '\u{e004}'),
    ("Enter", '\u{e007}'),
    ("Shift", '\u{e008}'),
    ("Ctrl", '\u{e009}'),
    ("Esc", '\u{e00c}'),
    ("Left", '\u{e012}'),
    ("Right", '\u{e014}'),
    ("Down", '\u{e015}'),
];

pub struct Browser {
    driver: Child,
    session: String,
    _profile: TempDir,
}

impl Browser {
    pub fn open(address: &str) -> Self {
        let mut command = Command::new("chromedriver");
        let mut driver = command.arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let started = lines.find(|line| line.contains("successfully on port ")).unwrap();
        let port = started.rsplit(' ').next().unwrap().trim_end_matches('.');
        let profile = TempDir::new().unwrap();
        let mut args = chromium_flags(profile.path());
        args.push("--window-size=1400,900".into());
        let options = json!({ "binary": which::which(chromium()).unwrap(), "args": args });
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { driver, session, _profile: profile };
        let wanted =
            json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": options } } });
        let id = browser.post("", wanted)["sessionId"].as_str().unwrap().to_owned();
        browser.session += &format!("/{id}");
        browser.go(address);
        browser
    }

    pub fn go(&self, address: &str) {
        self.post("/url", json!({ "url": address }));
        self.settle();
    }

    /// Types as fast as it can, and then waits for the desk. `{Enter}` and `{Ctrl+a}` name keys.
    pub fn keys(&self, typed: &str) {
        let mut actions = Vec::new();
        for found in regex::Regex::new(r"(?s)\{([\w+]+)\}|.").unwrap().captures_iter(typed) {
            let chord =
                found.get(1).map_or(vec![&found[0]], |names| names.as_str().split('+').collect());
            let code = |name: &&str| match NAMED_KEYS.iter().find(|(known, _)| known == name) {
                Some((_, code)) => code.to_string(),
                None => name.to_string(),
            };
            actions
                .extend(chord.iter().map(|key| json!({ "type": "keyDown", "value": code(key) })));
            actions.extend(
                chord.iter().rev().map(|key| json!({ "type": "keyUp", "value": code(key) })),
            );
        }
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }),
        );
        self.settle();
    }

    pub fn run(&self, script: &str) -> Value {
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    /// Of all that the selector finds, with `|` between.
    pub fn text(&self, selector: &str) -> String {
        let script = format!(
            "return [...document.querySelectorAll({selector:?})]
                .map((it) => (it.matches('input, textarea') ? it.value : it.textContent).trim()).join('|')"
        );
        self.run(&script).as_str().unwrap().to_owned()
    }

    fn settle(&self) {
        wait_until(|| {
            self.run("return document.querySelector('[aria-busy=true]') === null") == true
        });
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let mut response = http().post(format!("{}{path}", self.session)).send_json(body).unwrap();
        let reply: Value = response.body_mut().read_json().unwrap();
        assert_eq!(response.status(), 200, "{reply}");
        reply["value"].clone()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = http().delete(&self.session).call();
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}
