//! What the heading of a column says that it holds. Rosters and gradebooks share this list, since
//! a gradebook may serve as the roster.

use crate::lms::words::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnRole {
    Id,
    Email,
    Name,
    FirstName,
    LastName,
    Partner,
    Team,
    /// A team in Moodle's worksheet, but often a whole lab section elsewhere.
    Group,
    Due,
    ExtensionDays,
    ExtensionHours,
    Submitted,
    Status,
    Grade,
    MaximumGrade,
}

/// Written as [`words`] gives them, less the spaces.
const HEADINGS: [(ColumnRole, &str); 15] = [
    (
        ColumnRole::Id,
        "id studentid userid username user login loginid sisloginid sisuserid sisid identifier \
         displayid netid eid sid uid idnumber studentnumber studentno orgdefinedid integrationid \
         canvasid canvasuserid githubusername githublogin github studentrepositoryname repository \
         rosteridentifier matrikelnummer benutzername anmeldename identifiant identificador",
    ),
    (
        ColumnRole::Email,
        "email emailaddress mail studentemail emailadresse courriel adressedecourriel correo \
         direcciondecorreo correoelectronico",
    ),
    (
        ColumnRole::Name,
        "name fullname student studentname displayname vollstandigername nomcomplet nombrecompleto",
    ),
    (ColumnRole::FirstName, "firstname givenname forename first vorname prenom nombre"),
    (ColumnRole::LastName, "lastname surname familyname last nachname nom apellido apellidos"),
    (
        ColumnRole::Partner,
        "partner partners partner1 partner2 partner3 partnerid partnerids partneremail \
         partnername partnerlogin partnerusername partnersname partnersid partnersemail \
         labpartner labpartners labpartnerid labpartnername labpartneremail projectpartner \
         projectpartners pairpartner programmingpartner",
    ),
    (ColumnRole::Team, "team teamname teamid pair pairid pairname"),
    (ColumnRole::Group, "group groupname gruppe groupe grupo"),
    (
        ColumnRole::Due,
        "due duedate deadline newdue newduedate newdeadline extendedduedate extendedto \
         extendeduntil extendeddue extendeddate extendeddeadline extensiondate extensionuntil \
         extensionto extensionduedate extensiondeadline deadlinedate dueat dueon dueby \
         individualdeadline personaldeadline",
    ),
    (
        ColumnRole::ExtensionDays,
        "extension extensions extensiondays extensionindays extradays daysextension \
         daysofextension daysextended extendedby deadlineextension",
    ),
    (
        ColumnRole::ExtensionHours,
        "extensionhours extensioninhours extrahours hoursextension hoursextended",
    ),
    (
        ColumnRole::Submitted,
        "submitted submittedat submissiondate submissiontime submissiontimestamp datesubmitted \
         lastmodifiedsubmission zuletztgeandertabgabe",
    ),
    (ColumnRole::Status, "status"),
    (ColumnRole::Grade, "grade mark marks score points bewertung note calificacion nota cijfer"),
    (
        ColumnRole::MaximumGrade,
        "maximumgrade maxgrade maxpoints bestwertung notemaximale calificacionmaxima",
    ),
];

impl ColumnRole {
    pub fn of(heading: &str) -> Option<Self> {
        let key = words(heading).replace(' ', "");
        for (role, known_keys) in HEADINGS {
            if known_keys.split(' ').any(|known| known == key) {
                return Some(role);
            }
        }
        None
    }
}
