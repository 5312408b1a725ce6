# What a PP-OCR recogniser (v3 and later) takes for one line of text: float32 [1, 3, 48, 320 or more].
version: 1
input: bgr
steps:
  - rec_resize: {height: 48, width: 320}
  - normalize: {mean: 0.5, std: 0.5}
  - hwc_to_chw
  - pad_to_width: {width: 320, value: 0}
  - batch_axis
recognize: {height: 48}
