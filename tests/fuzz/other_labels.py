"""Labels with the parts of each format that other programs write and ocrprep does not."""

import json


def studio_result(kind, **value):
    return {"id": "a", "type": kind, "original_width": 400, "original_height": 200, "value": value, "score": 0.5}


STUDIO_RESULTS = [
    studio_result("rectangle", x=5, y=5, width=40, height=10, rotation=30),
    studio_result("labels", labels=["Handwriting"]),
    studio_result("textarea", text=["Lot", "7"]),
    studio_result("polygonlabels", points=[[1, 1], [50, 2], [50, 20]], polygonlabels=["x"]) | {"id": "b"},
]
STUDIO_TASK = {"data": {"ocr": "/data/local-files/?d=a%20b.png"}}
STUDIO_TASK["annotations"] = [{"was_cancelled": True, "result": []}, {"result": STUDIO_RESULTS}]
LABELME_SHAPES = [
    {"label": "a", "description": "b", "shape_type": kind, "points": [[10, 10], [90, 40]], "flags": {}}
    for kind in ("rectangle", "circle", "line")
]
COCO_BOXES = [
    {"image_id": 1, "category_id": 2, "bbox": [1, 2, 30, 9], "iscrowd": 1, "segmentation": {"counts": [1]}},
    {"image_id": 1, "segmentation": [[1, 1, 50, 1, 50, 20], [60, 1, 90, 1, 90, 20]], "attributes": {"text": "a"}},
]
RECORD_REGION = {"points": [[1, 1], [90, 1], [90, 20], [1, 20]], "baseline": [[1, 18], [90, 18]], "text": "a b"}
RECORD_REGION |= {
    "flags": ["curved"],
    "crop": "c.png",
    "copies": [{"crop": "d.png", "points": RECORD_REGION["points"]}],
}

SAMPLES = [
    json.dumps([STUDIO_TASK]),
    json.dumps(
        {"shapes": LABELME_SHAPES, "imagePath": "..\\a.png", "imageData": "UDUgMSAxIDkKMQ==", "imageWidth": 400}
    ),
    json.dumps({"images": [{"id": 1, "file_name": "a.png"}], "annotations": COCO_BOXES, "categories": [{"id": 2}]}),
    json.dumps({"a.png": {"img_dimensions": [200, 400], "polygons": {"words": [RECORD_REGION["points"]]}}}),
    json.dumps({"source": "a.png", "page": 2, "warnings": ["w"], "split": "val", "regions": [RECORD_REGION]}),
    "\ufeff10,10,90,10,90,30,10,30,Latin,a,b\r\n1,1,9,1,9,9,1,9,Arabic,###\r\n",
    '10, 10, 90, 30, "a \\"b\\""\n',
    "0 0.1 0.1 0.9 0.1 0.9 0.3 0.1 0.3 0.75\n",
    """<?xml version="1.0" encoding="ISO-8859-1"?><PcGts><Page imageFilename="a.png" imageWidth="400" imageHeight="200">
<ReadingOrder><OrderedGroup><RegionRefIndexed index="0" regionRef="r"/></OrderedGroup></ReadingOrder>
<TextRegion id="r" custom="structure {type:note;}"><TextLine><Coords><Point x="1" y="1"/><Point x="90" y="1"/>
<Point x="90" y="30"/></Coords><Baseline points="1,25 40,28 90,25"/><Word><Coords points="1,1 40,1 40,30 1,30"/>
<TextEquiv index="1" conf="0.5"><Unicode>a&amp;</Unicode></TextEquiv></Word></TextLine></TextRegion></Page></PcGts>""",
    """<alto><Description><MeasurementUnit>mm10</MeasurementUnit></Description>
<Tags><OtherTag ID="t" LABEL="note"/></Tags>
<Layout><Page WIDTH="800" HEIGHT="400" PHYSICAL_IMG_NR="2"><TextBlock ROTATION="90"><TextLine TAGREFS="t" BASELINE="25"
HPOS="1" VPOS="1" WIDTH="90" HEIGHT="30"><String CONTENT="a" WC="0.5" HPOS="1" VPOS="1" WIDTH="40" HEIGHT="30"/><SP/>
<String CONTENT="b"/><HYP CONTENT="-"/></TextLine></TextBlock></Page></Layout></alto>""",
    """<html><body><div class=ocr_page title='image "a.png"; bbox 0 0 400 200; ppageno 1'><span class=ocr_header
title='bbox 1 1 90 30; baseline 0.01 -4; textangle 90'><span class=ocrx_word title='bbox 1 1 40 30; x_wconf 90'>
<span class=ocrx_cinfo id=choice_1>o</span><b>a</b>&nbsp;<br></span></span></div>""",
]
