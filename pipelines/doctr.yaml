# What a docTR or OnnxTR detector takes: float32 [1, 3, 1024, 1024].
version: 1
input: rgb
steps:
  - letterbox: {width: 1024, height: 1024}
  - normalize: {mean: [0.798, 0.785, 0.772], std: [0.264, 0.2749, 0.287]}
  - hwc_to_chw
  - batch_axis
detect:
  threshold: 0.29999998 # docTR takes 0.3 and above; this is the float just below
  morphology: open
  fit: doctr
  min_score: 0.1
  expand: 1.5
  clip: edge
  upright: false
  order: rows
