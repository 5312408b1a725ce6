# The chain of Ascend's OCR operators. It gives the same crops as calling them one by one with `ocrprep op`.
version: 1
steps:
  - ascend_square
detect:
  threshold: 0.3
  holes: true
  fit: contour
  min_thickness: 3
  min_score: 0.6
  expand: 1.5
  clip: clamp
  upright: false
  order: none
crop: {cut: paddleocr, turn: tall}
