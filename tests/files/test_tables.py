import datetime
import zipfile

import openpyxl
import pytest

from socialrl.files import InputError, read_table, workbook

WANTED = {"price": (), "seller": ("firm",)}


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "table.csv"
    path.write_bytes(text.encode(encoding))
    return path


def book(tmp_path, **sheets):
    made = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for row in rows:
            sheet.append(row)
    made.save(tmp_path / "table.xlsx")
    return tmp_path / "table.xlsx"


def prices(path, usual=None):
    sheet = read_table(path, WANTED)
    return sheet.convert("price", sheet.number_reader("price", usual))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'seller,price\r\na,"€1,200"\r\nb,7.50\r\n',
        "```csv\nseller,price\n,$\na,1200\nb,7.5\n```\n",
        "sep=;\nFirm;Price (EUR)\na;1.200 €\nb;7,50 €\n",
        "Sales, 2026\n\nSELLER\tPrice\t\na\t1 200\t\n\t\t\nb\t7,5\t\nTotal\t1207,5\nSource: us\n",
        "# exported\n|seller|price\n|a|1200,-\n|seller|price\n|b|7.5\n",
        'seller, price, note\na, 1200, "two\nlines"\nb, 7.5\n',
    ],
)
def test_tables_as_people_save_them(tmp_path, text, encoding):
    assert prices(saved(tmp_path, text, encoding)) == [1200, 7.5]


def test_a_table_is_found_without_naming_its_columns(tmp_path):
    sheet = read_table(saved(tmp_path, "Bids\n\nfirm;bid;won\nTotal;1,5;yes\nShell;2;no\n"))
    assert sheet.columns == {"firm": ["Total", "Shell"], "bid": ["1,5", "2"], "won": ["yes", "no"]}
    assert sheet.lines == [4, 5]


def test_the_usual_range_settles_a_lone_point(tmp_path):
    path = saved(tmp_path, "seller,price\na,7.200\n")
    assert (prices(path, (6000, 9000)), prices(path, (5, 9))) == ([7200], [7.2])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("seller,price\n", ":1: has headings but no rows"),
        ("seller,cost\na,1\n", ":1: needs a column headed 'price'; .* seller, cost"),
        ("seller,price,price\na,1,2\n", ":1: columns 2 and 3"),
        ("seller,price\na,1\nb,7,200\n", ":3: has more cells"),
        ("seller,price\na,7.200\n", ":2: price: 7.200 is ambiguous"),
        ("seller;price\na;7,200\n", ":2: price: 7,200 is ambiguous"),
        ('seller,price,note\na,1,"open\nb,2,\n', ":2: a cell never ends"),
    ],
)
def test_mistakes_name_their_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        prices(saved(tmp_path, text))


def test_a_workbook_with_notes_a_title_and_a_total(tmp_path):
    day = datetime.datetime(2026, 1, 14)
    rows = [["Sales"], [], [None, "Seller", "Price", "Day"], [None, "a", 1.125, day]]
    rows += [[None, "b", "$1,200", datetime.time(10, 30)], [None, "Total", "=SUM(C4:C5)"]]
    path = book(tmp_path, notes=[["Read me"]], sales=rows)
    assert prices(path) == [1.125, 1200]
    assert read_table(path, WANTED).columns["Day"] == ["2026-01-14", "10:30"]


def test_a_workbook_keeps_its_percentages(tmp_path):
    path = book(tmp_path, sales=[["seller", "price"], ["a", 0.07]])
    made = openpyxl.load_workbook(path)
    made["sales"]["B2"].number_format = "0%"
    made.save(path)
    assert (prices(path), prices(path, (0, 10))) == ([0.07], [7])


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.075, "0.0%", "7.5%"),
        (7, '0"%"', "7"),
        (7, r"0\%", "7"),
        ("#DIV/0!", "General", "#DIV/0!"),
        (True, "General", "TRUE"),
    ],
)
def test_a_cell_reads_as_excel_shows_it(tmp_path, value, number_format, text):
    made = openpyxl.Workbook()
    made.active.sheet_state, sheet = "hidden", made.create_sheet("R&D")
    sheet["AA3"], sheet["AB3"], sheet["AA5"], sheet["AB5"] = "seller", "price", 1, value
    sheet["AB5"].number_format = sheet["XFD1048576"].number_format = number_format
    made.save(tmp_path / "table.xlsx")
    table = read_table(tmp_path / "table.xlsx", WANTED)
    assert (table.columns, table.lines) == ({"price": [text], "seller": ["1"]}, [5])


def test_a_distant_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    made = openpyxl.Workbook()
    made.active["A1"] = made.active["XFD1048576"] = 1
    made.save(tmp_path / "table.xlsx")
    with pytest.raises(InputError, match="10,000,000 cells"):
        prices(tmp_path / "table.xlsx")


def test_workbook_errors_name_the_sheet(tmp_path):
    rows = [["seller", "price"], ["a", "soon"]]
    with pytest.raises(InputError, match="sheet 'may', row 2: price"):
        prices(book(tmp_path, may=rows))
    with pytest.raises(InputError, match="sheets 'may' and 'june' each have"):
        prices(book(tmp_path, may=rows, june=rows))


@pytest.mark.parametrize("limit", ["MOST_UNPACKED", "MOST_ROWS", "MOST_CELLS"])
def test_workbook_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(workbook, limit, 5)
    with pytest.raises(InputError, match="the limit of"):
        prices(book(tmp_path, sales=[["seller", "price"]] + [["a", 1]] * 9))


def test_broken_workbooks(tmp_path):
    path = book(tmp_path, sales=[["seller", "price"]])
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match="damaged workbook"):
        prices(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("content.xml", "")
    with pytest.raises(InputError, match="not an Excel workbook"):
        prices(path)
