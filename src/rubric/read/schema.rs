//! The JSON Schemas of rubrics and case files. They come from the types that read those files, so
//! the two cannot disagree.

use super::tables::cases::CaseFileTable;
use super::tables::rubric::RubricTable;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

pub fn rubric_schema() -> String {
    schema::<RubricTable>()
}

pub fn case_file_schema() -> String {
    schema::<CaseFileTable>()
}

fn schema<T: JsonSchema>() -> String {
    // Draft 7 is the latest that editors' TOML plug-ins all read.
    let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<T>();
    format!("{:#}\n", schema.as_value())
}
