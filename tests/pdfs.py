"""Made-up first pages of papers."""

import textwrap

ABSTRACT = (
    "Kettles lose heat through their lids. We measure this loss in forty kitchens, and find that "
    "it grows with the age of the hinge. A felt cover halves it, and costs less than the energy "
    "that it saves in a month. We also explain why a watched kettle boils no later than another."
)


def pdf(*lines, stamp="", stated_title="", trailer=""):
    """One page. Each line is a size of type and a text, and `stamp` runs up the margin."""
    commands, height = [], 760
    for size, text in lines:
        height -= size + 3
        commands.append(f"BT /F 1 Tf {size} 0 0 {size} 72 {height} Tm ({text}) Tj ET")
    if stamp:
        commands.append(f"BT /F 20 Tf 0 1 -1 0 32 250 Tm ({stamp}) Tj ET")
    content = "\n".join(commands)
    return f"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Resources
<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(content)}>> stream
{content}
endstream endobj
5 0 obj <</Title({stated_title})>> endobj
trailer <</Root 1 0 R/Info 5 0 R{trailer}>>
%%EOF""".encode("latin-1")


def paragraph(text, size=10):
    return [(size, line) for line in textwrap.wrap(text, 80)]


def paper_pdf(title, abstract=ABSTRACT, footer="Under review", **more):
    return pdf(
        *((17, line) for line in textwrap.wrap(title, 40)),
        (11, "Ida Vel and Tove Ash"),
        (12, "Abstract"),
        *paragraph(abstract),
        (12, "1 Introduction"),
        *paragraph("Tea is drunk in many places, and most of it is made with hot water."),
        (8, footer),
        **more,
    )


def locked_pdf():
    key = f"<{'ab' * 32}>"
    return paper_pdf(
        "Secret Kettles",
        trailer=f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{key}/U{key}>>",
    )
