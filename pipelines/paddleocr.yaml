# PaddleOCR 2.x with its defaults for PP-OCRv3 and v4. The means apply in BGR order.
version: 1
input: bgr
steps:
  - det_resize: {limit_side_len: 960, limit_type: max}
  - normalize: {mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - hwc_to_chw
  - batch_axis
detect:
  threshold: 0.3
  holes: true
  max_candidates: 1000
  fit: min-area
  min_score: 0.6
  expand: 1.5
  clip: paddleocr
  upright: false
  order: paddleocr
crop: {cut: paddleocr, turn: tall}
recognize: {height: 48, batch_size: 6, min_text_score: 0.5}
