# What ImageNet classifiers take: float32 [1, 3, 224, 224].
version: 1
input: rgb
steps:
  - resize_by_short: {target_size: 256, use_scale: false}
  - center_crop: {width: 224, height: 224}
  - normalize: {mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - hwc_to_chw
  - batch_axis
