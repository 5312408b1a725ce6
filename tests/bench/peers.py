"""The other programs, as scripts for `python -c` that take the pages as arguments."""


def rapidocr_script(one_thread=False):
    """Given a path, RapidOCR takes a palette's indexes for grey levels and finds nothing, so it is given pixels."""
    params = {"Global.log_level": "error"}
    if one_thread:
        params["EngineConfig.onnxruntime.intra_op_num_threads"] = 1
    return f"""
import sys, cv2, rapidocr
{"cv2.setNumThreads(1)" if one_thread else ""}
engine = rapidocr.RapidOCR(params={params})
for path in sys.argv[1:]:
    print(engine(cv2.imread(path)).txts)
"""
