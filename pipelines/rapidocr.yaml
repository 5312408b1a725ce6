# RapidOCR 3 with its defaults.
version: 1
input: bgr
steps:
  - rapidocr_page
  - det_resize: {limit_side_len: 736, limit_type: min, variant: rapidocr}
  - normalize: {mean: [0.5, 0.5, 0.5], std: [0.5, 0.5, 0.5]}
  - hwc_to_chw
  - batch_axis
detect:
  threshold: 0.3
  morphology: dilate
  holes: true
  max_candidates: 1000
  fit: min-area
  min_score: 0.5
  expand: 1.6
  clip: rapidocr
  upright: false
  order: rapidocr
crop: {cut: paddleocr, turn: tall}
recognize: {height: 48, batch_size: 6, min_text_score: 0.5}
