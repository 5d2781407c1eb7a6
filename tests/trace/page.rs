//! What can be told from the page's text, without a browser.

use std::fs;

use serde_json::Value;

use crate::support::{CHEESE, HOLED_CHEESE, Puzzle, Ran};

/// The page without its data, and the data.
fn parts(page: Vec<u8>) -> (String, Value) {
    let page = String::from_utf8(page).unwrap();
    let (before, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    // Ending at the first `<` shows that there is none in the data.
    let (data, after) = rest.split_once('<').unwrap();
    (format!("{before}{after}"), serde_json::from_str(data).unwrap())
}

#[test]
fn the_page_holds_every_frame_and_names_nothing_outside_itself() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    let (page, data) = parts(puzzle.written("out.html", &[]));
    assert_eq!(data["frames"].as_array().unwrap().len(), puzzle.trace(&[]).frames().len());
    assert!(page.contains("default-src 'none'") && !page.contains("://") && !page.contains(" src="));
}

#[cfg(unix)]
#[test]
fn the_program_and_file_names_stay_text() {
    let comment = "# </script><!-- <b>bold</b> /* script */ /* style */ &amp;";
    let (name, puzzle) = ("<i>&\"'.grid", Puzzle::new("print 1", ""));
    fs::write(puzzle.path(name), format!("{comment}\nprint \"</SCRIPT>\"\n")).unwrap();
    let mut command = puzzle.gridlang();
    Ran::of(command.arg("trace").arg(puzzle.path(name)).args(["input.txt", "-o", "out.html"])).assert_says(0, "");

    let (page, data) = parts(fs::read(puzzle.path("out.html")).unwrap());
    assert_eq!(page, parts(puzzle.written("plain.html", &[])).0);
    assert_eq!(data["name"], format!("{name} on input.txt"));
    assert_eq!(data["lines"][0], comment);
    assert_eq!(data["frames"][0]["printed"][0], "</SCRIPT>");
}

#[test]
fn the_size_of_a_page_follows_the_changes_and_not_the_frames() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = || (0..100).map(|_| if random.bool() { '#' } else { '.' }).chain(['\n']).collect::<String>();
    let input = format!("~{}\n{}", "-".repeat(99), (1..100).map(|_| row()).collect::<String>());
    let stored = |rounds: u32| {
        let grid = "grid 100 by 100 { wall: '#', floor: '.', dry: '-', wet: '~' }";
        let program = format!("{grid}\nstep {rounds} times {{ dry -> wet when neighbors(wet) >= 1 }}");
        parts(Puzzle::new(&program, &input).written("out.html", &[])).1["differences"].as_str().unwrap().len()
    };
    assert!(stored(40) < stored(1) * 5 / 4);
}

#[test]
fn the_page_has_a_walker_as_a_region_and_the_costs_of_an_explore() {
    let frames = |program, input| parts(Puzzle::new(program, input).written("out.html", &[])).1["frames"].take();
    assert_eq!(frames(crate::states::WALKER, "")[1]["regions"][0], "p = (0, 1)");
    let searched = frames(crate::states::KEY_AND_DOOR, "k.SD.E\n")[9].take();
    assert_eq!(searched["numberName"], "cost");
    assert_eq!(searched["route"], serde_json::json!([[2, 1, 0, 1, 2, 3, 4, 5]]));
}
