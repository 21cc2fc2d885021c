"""Mails and workbooks of any size and shape, for the tests and the benchmark of our limits."""

import io
import zipfile

_OFFICE = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_OFFICE}/spreadsheetml/2006/main"'
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_LINKS = f"{_OFFICE}/officeDocument/2006/relationships"


def raw_mail(to, body, content_type="text/plain; charset=utf-8", headers=""):
    return f"To: {to}\n{headers}Content-Type: {content_type}\n\n{body}".encode()


def many_parts(to, count, part="\nhello\n"):
    return raw_mail(to, f"--b\n{part}" * count + "--b--\n", "multipart/mixed; boundary=b")


def nested_parts(to, depth, text="stop\n"):
    inner = "".join(
        f"--b{n}x\nContent-Type: multipart/mixed; boundary=b{n + 1}x\n\n" for n in range(1, depth)
    )
    return raw_mail(to, f"{inner}--b{depth}x\n\n{text}", "multipart/mixed; boundary=b1x")


def text_cell(text, place=""):
    where = f' r="{place}"' if place else ""
    return f'<c{where} t="inlineStr"><is><t>{text}</t></is></c>'


def raw_workbook(rows, strings="", after_rows="", sheets=1, prolog="", method=zipfile.ZIP_DEFLATED):
    """An XLSX file around this XML. Every sheet is the same one."""
    listed = "".join(f'<sheet name="s{n}" sheetId="{n + 1}" r:id="a"/>' for n in range(sheets))
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/strings.xml" ContentType="{_TYPE}.sharedStrings+xml"/></Types>',
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}">'
        f"<sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": "<Relationships "
        f'xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="a" Type="{_LINKS}/worksheet" Target="sheet.xml"/></Relationships>',
        "xl/strings.xml": f"<sst {_MAIN}>{strings}</sst>",
        "xl/sheet.xml": f"{prolog}<worksheet {_MAIN}><sheetData>{rows}</sheetData>"
        f"{after_rows}</worksheet>",
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()
