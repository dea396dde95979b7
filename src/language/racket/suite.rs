//! What shared code must know of RackUnit and `check-expect`. `driver/suite.rkt` runs them.

use super::saved_file;
use crate::language::suite::SuiteRules;

pub static RULES: SuiteRules =
    SuiteRules { code_in: |file| saved_file::rough_code(&file.text), ..SuiteRules::PLAIN };
