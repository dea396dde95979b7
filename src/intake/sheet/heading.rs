//! What the heading of a column says that it holds.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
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
const HEADINGS: [(Role, &str); 15] = [
    (
        Role::Id,
        "id studentid userid username user login loginid sisloginid sisuserid sisid identifier \
         displayid netid eid sid uid idnumber studentnumber studentno orgdefinedid integrationid \
         canvasid canvasuserid githubusername githublogin github studentrepositoryname repository \
         rosteridentifier matrikelnummer benutzername anmeldename identifiant identificador",
    ),
    (
        Role::Email,
        "email emailaddress mail studentemail emailadresse courriel adressedecourriel correo \
         direcciondecorreo correoelectronico",
    ),
    (
        Role::Name,
        "name fullname student studentname displayname vollstandigername nomcomplet nombrecompleto",
    ),
    (Role::FirstName, "firstname givenname forename first vorname prenom nombre"),
    (Role::LastName, "lastname surname familyname last nachname nom apellido apellidos"),
    (
        Role::Partner,
        "partner partners partner1 partner2 partner3 partnerid partnerids partneremail \
         partnername partnerlogin partnerusername partnersname partnersid partnersemail \
         labpartner labpartners labpartnerid labpartnername labpartneremail projectpartner \
         projectpartners pairpartner programmingpartner",
    ),
    (Role::Team, "team teamname teamid pair pairid pairname"),
    (Role::Group, "group groupname gruppe groupe grupo"),
    (
        Role::Due,
        "due duedate deadline newdue newduedate newdeadline extendedduedate extendedto \
         extendeduntil extendeddue extendeddate extendeddeadline extensiondate extensionuntil \
         extensionto extensionduedate extensiondeadline deadlinedate dueat dueon dueby \
         individualdeadline personaldeadline",
    ),
    (
        Role::ExtensionDays,
        "extension extensions extensiondays extensionindays extradays daysextension \
         daysofextension daysextended extendedby deadlineextension",
    ),
    (
        Role::ExtensionHours,
        "extensionhours extensioninhours extrahours hoursextension hoursextended",
    ),
    (
        Role::Submitted,
        "submitted submittedat submissiondate submissiontime submissiontimestamp datesubmitted \
         lastmodifiedsubmission zuletztgeandertabgabe",
    ),
    (Role::Status, "status"),
    (Role::Grade, "grade mark marks score points bewertung note calificacion nota cijfer"),
    (
        Role::MaximumGrade,
        "maximumgrade maxgrade maxpoints bestwertung notemaximale calificacionmaxima",
    ),
];

impl Role {
    pub fn of(heading: &str) -> Option<Self> {
        let key = words(heading).replace(' ', "");
        let found = HEADINGS.iter().find(|(_, keys)| keys.split(' ').any(|known| known == key));
        found.map(|(role, _)| *role)
    }
}

/// Letters and digits in lower case and without accents, with one space between words.
pub fn words(text: &str) -> String {
    let plain: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let plain = plain.to_lowercase();
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}
