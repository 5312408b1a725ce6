version: 1
input: bgr
input_type: uint8
steps:
  - ResizeByShort: {target_size: 36, interp: nearest}
  - crop: {offset_w: 6, offset_h: 8, width: 14, height: 6}
  - stride_pad: 8
  - bgr_to_rgb
  - normalize: {mean: [0.5, 0.25, 0], std: 0.5}
  - hwc_to_chw
  - batch_axis
detect: {threshold: 0.3, min_score: 0.6, expand: 1.5, fit: min-area}
crop: {turn: tall}
recognize: {height: 32, batch_size: 4}
