"""Pipelines with the steps that the ready ones lack, and PaddleX's inference.yml."""

STEPS = [
    "resize: {width: 20, height: 9, interp: cubic}, resize: {scale_w: 1.5, scale_h: 0.7, interp: area}, rgb_to_gray",
    "resize_by_short: {target_size: 16, max_hw: [30, 30]}, resize_by_long: {target_size: 40, interp: nearest}",
    "limit_short: {max_short: 20}, limit_long: {min_long: 50}, limit_by_stride: {stride: 8}, bgr_to_gray",
    "letterbox: {width: 24, height: 16, value: 114}, bgr_to_rgb, convert: {alpha: 0.5, beta: [1, 2, 3]}",
    "crop: {offset_w: 1, offset_h: 2, width: 20, height: 9}, center_crop: {width: 8, height: 6}, pad: {top: 2}",
    "stride_pad: {stride: 16}, hwc_to_chw, pad_to_size: {width: 64, height: 64}, pad_to_width: {width: 70}",
    "warp_affine: {matrix: [[1, 0.2, 3], [0.1, 1, -2]], width: 30, height: 20, border_mode: reflect}, cast",
    "convert_and_permute: {alpha: 2, beta: 1, swap_rb: true}, batch_axis, argmax: {axis: 1, keepdims: true}",
    "rgb_to_gray, normalize: {mean: 0.5, std: 0.2}, sigmoid, threshold: {level: 0.3}, dilate, argmin",
    "det_resize: {image_shape: [32, 64], keep_ratio: true}, rec_resize: {height: 8, width: 40}, cast: {dtype: double}",
]

SAMPLES = [f"steps: [{steps}]\n" for steps in STEPS] + [
    """Global: {model_name: PP-OCRv5_mobile_det}
PreProcess:
  transform_ops:
  - DecodeImage: {channel_first: false, img_mode: BGR}
  - DetResizeForTest: {resize_long: 64}
  - NormalizeImage: {mean: [0.1, 0.2, 0.3], order: hwc, scale: 1./255., std: [0.4, 0.5, 0.6]}
  - ToCHWImage: null
  - KeepKeys: {keep_keys: [image]}
PostProcess: {name: DBPostProcess, thresh: 0.2, box_thresh: 0.4, unclip_ratio: 1.4, use_dilation: True, box_type: poly}
""",
    """PreProcess: {transform_ops: [RecResizeImg: {image_shape: [3, 32, 100]}]}
PostProcess: {name: CTCLabelDecode, character_dict: ['0', ' ', é]}
""",
    """PreProcess:
  transform_ops: [ResizeImage: {size: [16, 8]}, ResizeImage: {resize_short: 64}, CropImage: {size: 60}]
PostProcess: {Topk: {label_list: [0_degree, 180_degree]}}
""",
]
