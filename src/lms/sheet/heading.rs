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
    /// These three are in Moodle's worksheet.
    Scale,
    GradeCanChange,
    /// A time that has no bearing on lateness.
    OtherTime,
}

/// Written as [`words`] gives them, less the spaces.
const HEADINGS: [(ColumnRole, &str); 18] = [
    (
        ColumnRole::Id,
        "id studentid userid username user login loginid sisloginid sisuserid sisid identifier \
         displayid netid eid sid uid idnumber studentnumber studentno orgdefinedid integrationid \
         canvasid canvasuserid githubusername githublogin github studentrepositoryname repository \
         rosteridentifier matrikelnummer benutzername anmeldename identifiant identificador \
         identificatie identificativo",
    ),
    (
        ColumnRole::Email,
        "email emailaddress mail studentemail emailadresse courriel adressedecourriel correo \
         direcciondecorreo correoelectronico",
    ),
    (
        ColumnRole::Name,
        "name fullname student studentname displayname vollstandigername nomcomplet nombrecompleto \
         volledigenaam",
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
    (ColumnRole::Group, "group groupname gruppe groupe grupo groep gruppo"),
    (
        ColumnRole::Due,
        "due duedate deadline newdue newduedate newdeadline extendedduedate extendedto \
         extendeduntil extendeddue extendeddate extendeddeadline extensiondate extensionuntil \
         extensionto extensionduedate extensiondeadline deadlinedate dueat dueon dueby \
         individualdeadline personaldeadline falligkeitsdatum abgabetermin abgabefrist",
    ),
    (
        ColumnRole::ExtensionDays,
        "extension extensions extensiondays extensionindays extradays daysextension \
         daysofextension daysextended extendedby deadlineextension verlangerung fristverlangerung \
         prolongation prorroga proroga",
    ),
    (
        ColumnRole::ExtensionHours,
        "extensionhours extensioninhours extrahours hoursextension hoursextended",
    ),
    (
        ColumnRole::Submitted,
        "submitted submittedat submissiondate submissiontime submissiontimestamp datesubmitted \
         lastmodifiedsubmission zuletztgeandertabgabe dernieremodificationtravailremis \
         ultimamodificacionentrega laatstgewijzigdinzending ultimamodificaconsegna",
    ),
    (ColumnRole::Status, "status statut estado stato"),
    (
        ColumnRole::Grade,
        "grade mark marks score points bewertung note calificacion nota cijfer valutazione",
    ),
    (
        ColumnRole::MaximumGrade,
        "maximumgrade maxgrade maxpoints bestwertung notemaximale calificacionmaxima maximaalcijfer \
         valutazionemassima",
    ),
    (ColumnRole::Scale, "scale skala bareme escala schaal scala"),
    (
        ColumnRole::GradeCanChange,
        "gradecanbechanged bewertungkanngeandertwerden lanotepeutetremodifiee \
         lacalificacionpuedesercambiada hetcijferkangewijzigdworden",
    ),
    (
        ColumnRole::OtherTime,
        "lastmodifiedgrade zuletztgeandertbewertung dernieremodificationnote \
         ultimamodificacioncalificacion laatstgewijzigdbeoordeling ultimamodificavalutazione \
         allowsubmissionsfrom cutoffdate abgabebeginn letzteabgabemoglichkeit",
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
