# What a PP-OCR detector takes, and the thresholds that PaddleOCR uses with it. The means apply in BGR order.
version: 1
input: bgr
steps:
  - det_resize: {limit_side_len: 960, limit_type: max}
  - normalize: {mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - hwc_to_chw
  - batch_axis
detect: {threshold: 0.3, min_score: 0.6, expand: 1.5, fit: min-area}
