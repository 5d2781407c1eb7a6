//! The forms that take a whole file: Life patterns, pictures and arrays.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbaImage};

use super::{characters, described, legend, read_form};
use crate::budget::Budget;
use crate::grid::{Format, Legend};
use crate::input::{Form, Reader};

fn numbers() -> Legend {
    legend(Format::Numbers, false, [])
}

#[track_caller]
fn life(form: Form, input: &str) -> String {
    described("? ?", &characters(".O"), form, input.as_bytes())
}

#[test]
fn a_run_length_pattern_is_as_large_as_its_header_or_its_data() {
    assert_eq!(life(Form::Rle, "#N a\n\n x=3 , y=2,rule=B3/S23:T3,2\n#C b\n2o\r\n$ bo!\nnot 0 data"), "[2, 3] OO..O.");
    assert_eq!(life(Form::Rle, "x = 1, y = 1\no2$.2\nA$"), "[3, 3] O......OO");
    assert_eq!(life(Form::Rle, "$bo\n@RULE Mine\n0,1"), "[2, 2] ...O");
    assert_eq!(life(Form::Rle, "x = 0, y = 0\n!"), "[0, 0] ");
    assert_eq!(described("? ?", &numbers(), Form::Rle, b"BXpAqXyO!"), "[1, 5] [2, 24, 25, 72, 255]");
    assert_eq!(described("? ?", &legend(Format::Numbers, true, [7..=9, 3..=4]), Form::Rle, b"bo"), "[1, 2] [7, 3]");
}

#[test]
fn a_malformed_pattern_is_refused_at_its_place() {
    for (input, refusal) in [
        ("", "E0601"),
        ("x = 3\nooo!", "E0621 1:1"),
        ("o$2 o!", "E0621 1:4"),
        ("02o!", "E0621 1:1"),
        ("ozo!", "E0621 1:2"),
        ("oyP!", "E0621 1:2"),
        ("o3", "E0621 1:1"),
        ("o$\nx = 1, y = 1", "E0621 2:1"),
        ("oB!", "E0609 1:2"),
        ("99999999999999999999999o!", "E0803"),
    ] {
        assert_eq!(life(Form::Rle, input), refusal, "{input}");
    }
    assert_eq!(described("2 3", &numbers(), Form::Rle, b"x = 2, y = 3"), "E0620");
}

#[test]
fn short_and_empty_rows_of_a_plain_pattern_are_dead() {
    assert_eq!(life(Form::Cells, "!Name: a\n\n.O \r\n! b\n\n*..\n\n"), "[4, 3] ....O....O..");
    assert_eq!(described("2 1", &numbers(), Form::Cells, b"O\n\n\n"), "[2, 1] [1, 0]");
    assert_eq!(life(Form::Cells, ".O\n.o"), "E0621 2:2");
}

fn saved(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn a_picture_is_its_grey_levels_on_white() {
    let pixels = [[0, 0, 0, 255], [255; 4], [255, 0, 0, 255], [0, 255, 0, 255], [26, 26, 26, 255], [0; 4]];
    let picture = RgbaImage::from_raw(3, 2, pixels.concat()).unwrap();
    let deep = DynamicImage::from(picture.clone()).into_rgba16();
    let files = [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp].map(|format| saved(picture.clone(), format));
    for file in files.iter().chain([&saved(deep, ImageFormat::Png)]) {
        assert_eq!(described("? ?", &numbers(), Form::Image, file), "[2, 3] [0, 255, 76, 150, 26, 255]");
        assert_eq!(described("3 2", &numbers(), Form::Image, file), "E0620");
        assert_eq!(described("? ?", &characters("."), Form::Image, file), "E0609");
        assert_eq!(described("? ?", &numbers(), Form::Image, &file[..file.len() / 2]), "E0621");
    }
    let veil = image::GrayAlphaImage::from_raw(1, 1, vec![0, 51]).unwrap();
    assert_eq!(described("? ?", &numbers(), Form::Image, &saved(veil, ImageFormat::Png)), "[1, 1] [204]");
}

#[test]
fn netpbm_levels_are_scaled_and_a_last_byte_of_26_is_kept() {
    let read = |file: &[u8]| described("? ?", &numbers(), Form::Image, file);
    assert_eq!(read(b"P1\n# a\n2 1\n10"), "[1, 2] [0, 255]");
    assert_eq!(read(b"P2 3 1 5 0 1 5\n"), "[1, 3] [0, 51, 255]");
    assert_eq!(read(b"P4 3 1\n\xA0"), "[1, 3] [0, 255, 0]");
    assert_eq!(read(b"P5 2 1 255\n\x1a\x1a"), "[1, 2] [26, 26]");
    assert_eq!(read(b"\xFF\xD8\xFF\xE0"), "E0621");
}

pub fn array(item_type: &str, is_fortran: bool, shape: &str, items: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': {item_type}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), items].concat()
}

#[test]
fn an_array_is_read_in_any_type_and_order() {
    let pair = |item_type: &str, items: &[u8]| {
        described("?", &numbers(), Form::Npy, &array(&format!("'{item_type}'"), false, "(2,)", items))
    };
    assert_eq!(pair("|b1", &[1, 0]), "[2] [1, 0]");
    assert_eq!(pair("|u1", &[255, 26]), "[2] [255, 26]");
    assert_eq!(pair("|i1", &[255, 127]), "[2] [-1, 127]");
    assert_eq!(pair(">i2", &[1, 0, 255, 254]), "[2] [256, -2]");
    assert_eq!(pair("<i8", &[(-5i64).to_le_bytes(), (1i64 << 40).to_le_bytes()].concat()), "[2] [-5, 1099511627776]");
    assert_eq!(pair("<f2", &[0x00, 0x3C, 0x00, 0xC5]), "[2] [1, -5]");
    assert_eq!(pair(">f4", &[3f32.to_be_bytes(), (-0f32).to_be_bytes()].concat()), "[2] [3, 0]");
    for unfit in [0.5, f64::NAN, f64::INFINITY, 1e19] {
        assert_eq!(pair("<f8", &[[0; 8], unfit.to_le_bytes()].concat()), "E0602");
    }
    assert_eq!(pair("<u8", &[255; 16]), "E0602");
    assert_eq!([pair("<U1", &[0; 8]), pair("|u1", &[1]), pair("|u1", &[1, 2, 3])], ["E0621"; 3]);

    let volume = array("'|u1'", true, "(2, 3, 2)", &[0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11]);
    assert_eq!(described("? 3 ?", &numbers(), Form::Npy, &volume), format!("[2, 3, 2] {:?}", Vec::from_iter(0..12)));
    assert_eq!(described("? ?", &numbers(), Form::Npy, &volume), "E0620");
    assert_eq!(described("? ?", &numbers(), Form::Npy, &array("'<i8'", false, "(0, 4)", &[])), "[0, 4] []");
}

#[test]
fn a_header_beyond_reason_is_refused() {
    let read = |file: &[u8]| described("? ?", &numbers(), Form::Npy, file);
    assert_eq!(read(&array("[('a', '<i4')]", false, "(1, 1)", &[0; 4])), "E0621");
    assert_eq!(read(&array("'|u1'", false, "(99999999999, 99999999999)", &[])), "E0621");
    assert_eq!(read(&array("'|u1'", false, &format!("(1, 1){}", " ".repeat(10_000)), &[0])), "E0621");
    assert_eq!(read(b"\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF"), "E0621");
}

#[test]
fn a_huge_promise_is_refused_under_the_memory_limit() {
    let mut bitmap = saved(RgbaImage::new(1, 1), ImageFormat::Bmp);
    bitmap[18..26].copy_from_slice(&[60_000u32.to_le_bytes(); 2].concat());
    let mut animation = saved(RgbaImage::new(1, 1), ImageFormat::Gif);
    animation[6..10].fill(255);
    for (form, file) in [
        (Form::Rle, b"x = 200000, y = 200000\no!".to_vec()),
        (Form::Rle, b"200000o200000$o!".to_vec()),
        (Form::Image, b"P4 200000 200000\n".to_vec()),
        (Form::Image, bitmap),
        (Form::Image, animation),
        (Form::Npy, array("'|b1'", false, "(200000, 200000)", &[])),
    ] {
        let read = || read_form(&mut Reader::new(&file[..]), &[None, None], &numbers(), form);
        assert_eq!(Budget { bytes: 16 << 20, deadline: None }.apply(read).unwrap_err().code, "E0801", "{form:?}");
    }
}
