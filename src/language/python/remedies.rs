//! What a second opinion may put right in Python.

use crate::syntax::remedies::RemedyRules;
use crate::syntax::{children, descendants, text_of};
use tree_sitter::Node;

pub const RULES: RemedyRules = RemedyRules {
    terminator: Some(":"),
    terminator_signs: &["expected ':'"],
    unknown_name: Some(r"name '(\w+)' is not defined"),
    imports: &[
        ("import math", "math"),
        ("import random", "random"),
        ("import sys", "sys"),
        ("import os", "os"),
        ("import re", "re"),
        ("import string", "string"),
        ("import time", "time"),
        ("import datetime", "datetime"),
        ("import collections", "collections"),
        ("import itertools", "itertools"),
        ("import functools", "functools"),
        ("import operator", "operator"),
        ("import statistics", "statistics"),
        ("import heapq", "heapq"),
        ("import bisect", "bisect"),
        ("import copy", "copy"),
        ("import csv", "csv"),
        ("import json", "json"),
        (
            "from math import sqrt, isqrt, floor, ceil, gcd, log, exp, sin, cos, tan, pi, inf",
            "i?sqrt|floor|ceil|gcd|log|exp|sin|cos|tan|pi|inf",
        ),
        (
            "from random import randint, randrange, choice, shuffle",
            "randint|randrange|choice|shuffle",
        ),
        ("from collections import *", "Counter|OrderedDict|defaultdict|deque|namedtuple"),
        ("from functools import *", "reduce|cache|lru_cache|partial"),
        ("from itertools import *", "combinations|permutations|accumulate|groupby|zip_longest"),
        ("from typing import *", "List|Dict|Set|Tuple|Optional|Union|Any|Callable|Iterable"),
        ("from copy import deepcopy", "deepcopy"),
        ("from dataclasses import dataclass", "dataclass"),
        ("from fractions import Fraction", "Fraction"),
    ],
    precedes_imports: |node| {
        let is_docstring = node.named_child(0).is_some_and(|first| first.kind() == "string");
        is_docstring || node.kind() == "future_import_statement"
    },
    detach,
};

/// Adds a function that calls the method on a new object, or on its class if it has no `self`.
fn detach(root: Node, text: &str, name: &str) -> Vec<String> {
    let name_of = |node: Node| node.child_by_field_name("name").map(|own| text_of(own, text));
    let defines = |node: Node| node.kind() == "function_definition" && name_of(node) == Some(name);
    let owner = children(root)
        .into_iter()
        .flat_map(|node| [Some(node), node.child_by_field_name("definition")])
        .flatten()
        .find(|node| node.kind() == "class_definition" && descendants(*node).any(defines));
    let Some(class) = owner.and_then(name_of) else { return Vec::new() };
    let with_receiver = |receiver: String| {
        format!("{text}\n\ndef {name}(*given):\n    return {receiver}.{name}(*given)\n")
    };
    vec![with_receiver(format!("{class}()")), with_receiver(class.to_owned())]
}
