"""Label Studio's own code accepts the interface and the tasks that `review` writes."""

import json

import pytest
from batches import page_png


@pytest.mark.full
def test_label_studio_accepts_a_review(ocrprep, tmp_path):
    from label_studio_sdk.label_interface import LabelInterface

    (tmp_path / "page.png").write_bytes(page_png())
    rectangle = {"points": [[10, 10], [190, 10], [190, 45], [10, 45]], "text": "Harbour road", "score": 0.9}
    skewed = {"points": [[10, 50], [190, 55], [180, 90], [14, 85]], "score": 0.8}
    (tmp_path / "results.jsonl").write_text(json.dumps({"source": "page.png", "regions": [rectangle, skewed]}))
    ocrprep("review", "results.jsonl", "--for", "label-studio", "-o", "july")

    interface = LabelInterface((tmp_path / "july/interface.txt").read_text())
    interface.validate()
    [task] = json.loads((tmp_path / "july/tasks.json").read_text())
    [prediction] = task["predictions"]
    assert {result["type"] for result in prediction["result"]} == {"rectangle", "polygon", "labels", "textarea"}
    assert interface.validate_task({"data": task["data"]})
    assert not interface.validate_prediction(prediction, return_errors=True)
