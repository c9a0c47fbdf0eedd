import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circle_fit_ros.localisation.map_file import read_map

CLEAN = "id,x,y,radius\n4,3.715,2.25,0.045\n2,-1.39,1203.5,\n7,12,-5.7498,0.1\n"
SEMICOLONS = CLEAN.replace(",", ";")
CENTRES = [[3.715, 2.25], [-1.39, 1203.5], [12, -5.7498]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "map.csv").write_bytes(text.encode(encoding))
        return read_map(tmp_path / "map.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        SEMICOLONS,
        SEMICOLONS.replace(".", ","),
        "sep=;\n" + SEMICOLONS,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n,,,,,\n\n"),
        CLEAN.replace("-", "\N{MINUS SIGN}"),
        CLEAN.upper(),
        "\N{BYTE ORDER MARK}" + CLEAN,
        "Posts of hall 3, surveyed in May;\n\n" + CLEAN,
        "# " + CLEAN + "# 9,1,1, taken away\n",
        CLEAN + "Total,14.325,1200,0.145\n",
        CLEAN.replace("id,x,y,radius", "ID,X (m),Y [m],radius_m"),
        'id,x,y,radius\n4,"3,715","2,25","0,045"\n2,"-1,39","1203,5",\n7,12,"-5,7498","0,1"',
        "note,radius (mm),y,x,id\ndoor,45,2.25,3.715,4.0\n,,1203.5,-1.39,2\n,100,-5.7498,12,07",
    ],
)
def test_files_as_people_save_them_give_the_same_map(read, text):
    landmarks = read(text)
    assert landmarks.ids == [4, 2, 7]
    assert landmarks.centres.tolist() == CENTRES
    assert landmarks.radii == pytest.approx([0.045, 0, 0.1])


def test_a_title_in_another_encoding_does_no_harm(read):
    assert read("Säulen\n" + CLEAN, "cp1252").centres.tolist() == CENTRES


def test_posts_with_names_or_no_ids_are_numbered_in_order(read):
    named = read("id,x,y\nDoor,0,0\n5,1,0\n,0,1")
    assert (named.ids, named.names) == ([1, 2, 3], ["Door", "5", "3"])
    assert read("x,y\n0,0\n1,0\n0,1").ids == [1, 2, 3]


def test_an_inventory_keeps_its_standard_deviations(read):
    rows = "".join(f"{n},{n},0,0.05,0.03,0.03,0.002,0.99,40\n" for n in (1, 2, 3))
    landmarks = read("id,x,y,radius,sd_x,sd_y,sd_radius,probability,detections\n" + rows)
    assert landmarks.centre_sigmas == pytest.approx([0.03] * 3)
    assert landmarks.radius_sigmas == pytest.approx([0.002] * 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line names the columns x and y"),
        ("0,0\n1,0\n0,1", "no line names the columns x and y"),
        ("x,y\n0,0\n1,0", "it lists 2 posts"),
        ("id,x,y,lap\n1,0,0,1\n2,1,0,1\n1,0,0,2", "its lap column holds several laps"),
        ("x,y,X\n0,0,0", "line 1: there are two columns named x"),
        ("x (ft),y (ft)\n0,0", r"line 1: the unit of 'x \(ft\)'"),
        ("title\n\nx,y\n0,0\n1,\n0,1", "line 5: y must be a plain number, not ''"),
        ("x,y\n0,0\n#DIV/0!,3\n0,1\n1,1", "line 3: x must be a plain number"),
        ("x,y\n0,0\nnan,0\n0,1", "line 3: x must be between"),
        ("x,y,radius\n0,0,45\n1,0,45\n0,1,45", "line 2: radius must be between 0 and 5 m"),
        ("x,y\n0,0\n1,5,2,5\n0,1", "line 3: it has more cells.*decimal commas"),
        ('x,y\n0.5,0\n"1,250",0\n0,1', "line 3: '1,250' may have a decimal mark or one for thou"),
        ("x;y\n0,5;0\n1.250;0\n0;1", "line 3: '1.250' may have"),
        ("id,x,y\n1,0,0\n2,1,0\n1,0,1", "line 4: the id '1' is already on line 2"),
        ("x,y\n0,0\n1,0\n0,1\n1.0,0", "line 5: the place .* is already on line 3"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_line_and_cause(read, text, message):
    with pytest.raises(ValueError, match=f"map.csv: {message}"):
        read(text)


def test_a_file_that_is_not_utf8_text_or_not_there_is_named(read, tmp_path):
    with pytest.raises(ValueError, match="save it as CSV UTF-8"):
        read(CLEAN, "utf-16")
    with pytest.raises(ValueError, match=r"gone\.csv: No such file"):
        read_map(tmp_path / "gone.csv")


def test_ten_thousand_posts_are_the_limit(read):
    rows = ["x,y", *(f"{n},0" for n in range(10_001))]
    assert len(read("\n".join(rows[:-1])).ids) == 10_000
    with pytest.raises(ValueError, match="more than 10,000 posts"):
        read("\n".join(rows))


@given(
    st.lists(
        st.tuples(st.floats(-1e7, 1e7), st.floats(-1e7, 1e7)), min_size=3, max_size=9, unique=True
    ),
    st.sampled_from([",.", ";.", ";,", "\t."]),
)
def test_numbers_come_back_exactly(tmp_path_factory, centres, marks):
    path = tmp_path_factory.getbasetemp() / "exact.csv"
    text = "x,y\n" + "\n".join(f"{x!r},{y!r}" for x, y in centres)
    path.write_text(text.translate(str.maketrans(",.", marks)))
    assert np.array_equal(read_map(path).centres, centres)
