//! Diagnostics and clap's messages take colour by one rule.

use crate::support::Folder;

#[test]
fn diagnostics_and_usage_errors_agree_on_colour() {
    let cases: [(&[(&str, &str)], bool); 9] = [
        (&[], false),
        (&[("FORCE_COLOR", "1")], true),
        (&[("CLICOLOR_FORCE", "1")], true),
        (&[("FORCE_COLOR", "")], false),
        (&[("FORCE_COLOR", "0")], false),
        (&[("FORCE_COLOR", "1"), ("NO_COLOR", "1")], false),
        (&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "0")], false),
        (&[("FORCE_COLOR", "1"), ("NO_COLOR", "")], true),
        (&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "")], true),
    ];
    let folder = Folder::new();
    for (variables, expected) in cases {
        for arguments in [["check", "-e", "print x"], ["check", "--no", "such"]] {
            let mut command = folder.command(&arguments);
            let ended = command.env_remove("NO_COLOR").envs(variables.iter().copied()).output().unwrap();
            assert!(!ended.status.success());
            assert_eq!(ended.stderr.contains(&0x1b), expected, "{arguments:?} with {variables:?}");
        }
    }
}
