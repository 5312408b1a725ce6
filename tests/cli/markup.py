"""Small PAGE, ALTO and hOCR files for page.png, as other programs write them. A box is (left, top, right, bottom)."""

from labelled import box

FIRST, SECOND, TALL = (40, 20, 200, 60), (40, 100, 200, 140), (300, 10, 330, 190)


def coords(corners):
    return '<Coords points="{}"/>'.format(" ".join(f"{x},{y}" for x, y in box(*corners)))


def equiv(text, attributes=""):
    return f"<TextEquiv {attributes}><Unicode>{text}</Unicode></TextEquiv>" if text else ""


def page_line(text, corners=FIRST, attributes="", inside=""):
    return f"<TextLine {attributes}>{coords(corners)}{inside}{equiv(text)}</TextLine>"


def page_word(text, corners, attributes=""):
    return f"<Word>{coords(corners)}{equiv(text, attributes)}</Word>"


def page_block(inside, attributes=""):
    return f"<TextRegion {attributes}>{inside}</TextRegion>"


def page_xml(inside, attributes="", metadata="", image="page.png"):
    return f'<PcGts><Metadata>{metadata}</Metadata><Page imageFilename="{image}" {attributes}>{inside}</Page></PcGts>'


def place(corners):
    left, top, right, bottom = corners
    return f'HPOS="{left}" VPOS="{top}" WIDTH="{right - left}" HEIGHT="{bottom - top}"'


def string(text, corners=None, attributes=""):
    return f'<String CONTENT="{text}" {place(corners) if corners else ""} {attributes}/>'


def alto_block(inside, corners=FIRST, attributes=""):
    """A block of one line."""
    return f"<TextBlock {attributes}><TextLine {place(corners) if corners else ''}>{inside}</TextLine></TextBlock>"


def alto(*pages, unit="pixel", size=(400, 200), image="page.png", first=1, description="", order=""):
    unit = f"<MeasurementUnit>{unit}</MeasurementUnit>" if unit else ""
    layout = "".join(
        f'<Page PHYSICAL_IMG_NR="{number}" WIDTH="{size[0]}" HEIGHT="{size[1]}">{page}</Page>'
        for number, page in enumerate(pages, first)
    )
    return (
        f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v2#"><Description>{unit}<sourceImageInformation>'
        f"<fileName>{image}</fileName></sourceImageInformation>{description}</Description>{order}"
        f"<Layout>{layout}</Layout></alto>"
    )


def span(kind, inside, corners=FIRST, properties=""):
    return '<span class="{}" title="bbox {} {} {} {}; {}">{}</span>'.format(kind, *corners, properties, inside)


def hocr_page(inside, image="page.png", number=0):
    return f"<div class='ocr_page' title='image \"{image}\"; bbox 0 0 400 200; ppageno {number}'>{inside}</div>"


def hocr(*pages, head=""):
    return f"<html><head>{head}</head><body>{''.join(pages)}</body></html>"


def tesseract_tsv(line, *words):
    """One line, and its words as (text, box)."""
    rows = [(1, (0, 0, 400, 200), -1, ""), (4, line, -1, ""), *((5, corners, 90, text) for text, corners in words)]
    return "level\tpage_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n" + "".join(
        f"{level}\t1\t1\t{left}\t{top}\t{right - left}\t{bottom - top}\t{confidence}\t{text}\n"
        for level, (left, top, right, bottom), confidence, text in rows
    )
