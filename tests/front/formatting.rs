//! `gridlang fmt`

use std::fs;
use std::path::Path;

use gridlang::{Options, Program};

use crate::support::{files, gridlang};

fn format(text: &str) -> String {
    let formatted = gridlang(Path::new("."), &["fmt", "-"], text.as_bytes());
    assert_eq!(formatted.stderr, "", "{text}");
    formatted.stdout
}

#[test]
fn the_layout() {
    let long = "a_rather_long_name_for_a_condition";
    let cases = [
        (
            "\n\nread n,m;grid n by m{a:-1,b:'#'|0 to 3}\n\n\n\nwrap axis( 0 )",
            "read n, m\ngrid n by m { a: -1, b: '#' | 0 to 3 }\n\nwrap axis(0)\n",
        ),
        ("print(1)- -2**-x[ 0 ].cost,f( [ ] ),\"{ a+b }\"", "print (1) - -2 ** -x[0].cost, f([]), \"{ a+b }\"\n"),
        ("print flood(a or b)from c via[(0,1)]", "print flood (a or b) from c via [(0, 1)]\n"),
        ("if a{\nbreak\n}\nelse{\n}", "if a { break } else {}\n"),
        ("m :repeat{read x;step{a->b}}", "m: repeat {\n  read x\n  step { a -> b }\n}\n"),
        ("for i in L { if i { print i } }", "for i in L {\n  if i { print i }\n}\n"),
        ("let x = 1 +\n2\n  and y", "let x = 1 + 2 and y\n"),
        (
            "#top  \nstep{#why\n\na->b;#one\n\n\n   #two\n}#end",
            "#top\nstep {  #why\n  a -> b  #one\n\n  #two\n}  #end\n",
        ),
        ("grid 1 {\na: 0, # air\n# solid\nb: 1\n}", "grid 1 {\n  a: 0,  # air\n  # solid\n  b: 1\n}\n"),
        ("if a { print 1 } # no\nelse { print 2 }", "if a {\n  print 1\n}  # no\nelse {\n  print 2\n}\n"),
        (
            &format!("let x = {long}\nor {long}\n      or {long}"),
            &format!("let x = {long}\n  or {long}\n  or {long}\n"),
        ),
        (
            "let t=explore p=(0,-1),d in[up]until p[0]<<1==2{go p+=-d,k[0]-=1 when a&b\ncost 2}",
            "let t = explore p = (0, -1), d in [up] until p[0] << 1 == 2 {\n  go p += -d, k[0] -= 1 when a & b cost 2\n}\n",
        ),
        ("print 1\r\nprint  2", "print 1\r\nprint 2\r\n"),
        (" ;\n", ""),
    ];
    for (text, formatted) in cases {
        assert_eq!(format(text), formatted);
        assert_eq!(format(formatted), formatted);
    }
}

/// The program with other spaces, and with line ends and comments wherever they are ignored.
fn scramble(text: &str, random: &mut fastrand::Rng, gaps: &[&str]) -> String {
    let mut scrambled = String::new();
    for line in text.lines() {
        let plain = line.find(['"', '\'', '#']).unwrap_or(line.len());
        let words: Vec<&str> = line[..plain].split(' ').collect();
        for (index, word) in
            words.iter().enumerate().filter(|&(index, word)| !word.is_empty() || index + 1 == words.len())
        {
            let previous = words[index.saturating_sub(1)];
            let may_break = index > 0
                && (previous.ends_with(',') || ["=", "->", "+", "and", "then"].contains(&previous))
                || ["or", "else", "when", "from", "until"].contains(word);
            scrambled += if may_break { gaps[random.usize(..gaps.len())] } else { gaps[random.usize(..2)] };
            scrambled += word;
        }
        let is_glued = plain < line.len() && !line[..plain].ends_with(' ') && plain > 0;
        scrambled.truncate(if is_glued { scrambled.trim_end().len() } else { scrambled.len() });
        scrambled.extend([&line[plain..], "\n"]);
    }
    scrambled
}

#[test]
fn formatting_keeps_meaning_and_comments_and_is_idempotent() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    let mut texts = Vec::new();
    for (path, text) in files("programs", "grid") {
        for gaps in [&[" ", " \t "][..], &[" ", "  ", "\n", "\n\n\t"], &[" ", "  ", "\n", " # note\n", "\n#own\n\n"]] {
            texts.extend(
                (0..4).map(|_| (scramble(&text, &mut random, gaps), gaps.len() == 2, text.clone(), path.clone())),
            );
        }
    }
    let names: Vec<String> = (0..texts.len()).map(|index| format!("{index}.grid")).collect();
    names.iter().zip(&texts).for_each(|(name, (text, ..))| fs::write(folder.path().join(name), text).unwrap());
    for command in [&["fmt"][..], &["fmt", "--check"]] {
        let arguments: Vec<&str> = command.iter().copied().chain(names.iter().map(String::as_str)).collect();
        let finished = gridlang(folder.path(), &arguments, b"");
        assert_eq!((finished.status, finished.stdout + &finished.stderr), (0, String::new()));
    }
    let meaning = |text: &str, path: &Path| {
        let (input, mut output) = (fs::read(path.with_extension("in")).unwrap(), Vec::new());
        Program::compile(text).unwrap().run(input.as_slice(), &mut output, &Options::default()).unwrap();
        output
    };
    let ink = |text: &str| text.replace(|character: char| character.is_whitespace() || character == ';', "");
    for (index, (name, (scrambled, only_spaces, original, path))) in names.iter().zip(&texts).enumerate() {
        let formatted = fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(ink(&formatted), ink(scrambled));
        assert_eq!(meaning(&formatted, path), meaning(original, path), "{formatted}");
        if *only_spaces && index % 4 == 0 {
            assert_eq!(formatted, format(original));
        }
    }
}

#[test]
fn files_are_replaced_only_when_they_parse_and_not_by_check() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    for (name, text) in [("broken.grid", "print  (1"), ("loose.grid", "print  unknown")] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let checked = gridlang(folder.path(), &["fmt", "--check", "loose.grid"], b"");
    assert_eq!((checked.status, checked.stdout.as_str()), (1, "loose.grid is not formatted\n"));
    assert_eq!(read("loose.grid"), "print  unknown");

    let formatted = gridlang(folder.path(), &["fmt", "broken.grid", "loose.grid"], b"");
    assert!(formatted.status == 1 && formatted.stderr.contains("E0102"));
    assert_eq!([read("broken.grid"), read("loose.grid")], ["print  (1", "print unknown\n"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(gridlang(folder.path(), &["fmt", "missing.grid"], b"").status, 2);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real.grid", "link.grid"].map(|name| folder.path().join(name));
    fs::write(&real, "print  1").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o754)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(gridlang(folder.path(), &["fmt", "link.grid"], b"").status, 0);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&real).unwrap(), "print 1\n");
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o754);
}

#[test]
fn the_example_programs_are_formatted() {
    for (path, text) in files("programs", "grid") {
        assert_eq!(gridlang(Path::new("."), &["fmt", "-"], text.as_bytes()).stdout, text, "{}", path.display());
    }
}
